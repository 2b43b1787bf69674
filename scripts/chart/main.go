// Command chart draws the README's table of timings as docs/speed.svg.
// Run it from the root of the checkout.
package main

import (
	"errors"
	"fmt"
	"html"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	width, margin        = 720, 16
	nameWidth, barWidth  = 110, 380
	lineHeight, barThick = 20, 14
)

var (
	colors        = []string{"#d9480f", "#5c7cfa", "#adb5bd"}
	leadingNumber = regexp.MustCompile(`^\d+(,\d{3})*`)
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "chart:", err)
		os.Exit(1)
	}
}

func run() error {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return err
	}
	_, section, _ := strings.Cut(string(readme), "\n## Speed\n")
	section, _, _ = strings.Cut(section, "\n## ")
	rows := tableIn(section)
	if len(rows) < 2 {
		return errors.New(`README.md has no table under "Speed"`)
	}
	return os.WriteFile("docs/speed.svg", []byte(draw(rows[0][1:], rows[1:])), 0o644)
}

// tableIn returns the cells of a Markdown table, the header first.
func tableIn(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "| ") {
			rows = append(rows, strings.Split(strings.Trim(line, "| \n"), " | "))
		}
	}
	return rows
}

// milliseconds is zero for a cell that does not start with a time.
func milliseconds(cell string) int {
	n, _ := strconv.Atoi(strings.ReplaceAll(leadingNumber.FindString(cell), ",", ""))
	return n
}

// draw gives each row its own scale, on which the slowest system fills the width.
func draw(systems []string, rows [][]string) string {
	var shapes strings.Builder
	y := margin
	for _, row := range rows {
		work, cells := row[0], row[1:]
		y += lineHeight
		fmt.Fprintf(&shapes, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", margin, y-6, html.EscapeString(work))
		slowest := milliseconds(slices.MaxFunc(cells, func(a, b string) int { return milliseconds(a) - milliseconds(b) }))
		for i, cell := range cells {
			y += lineHeight
			length := barWidth * milliseconds(cell) / max(slowest, 1)
			fmt.Fprintf(&shapes, `<text x="%d" y="%d">%s</text>`, margin, y-6, html.EscapeString(systems[i]))
			fmt.Fprintf(&shapes, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`,
				margin+nameWidth, y-lineHeight+3, length, barThick, colors[i%len(colors)])
			fmt.Fprintf(&shapes, `<text x="%d" y="%d">%s</text>`+"\n",
				margin+nameWidth+length+6, y-6, html.EscapeString(leadingNumber.ReplaceAllString(cell, "$0 ms")))
		}
		y += lineHeight / 2
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#212529">
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, width, y+margin/2, shapes.String())
}
