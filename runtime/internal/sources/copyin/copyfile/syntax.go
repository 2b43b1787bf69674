package copyfile

import (
	"errors"
	"fmt"
	"strings"
)

// optionText is the unread part of a list of options.
type optionText struct{ rest string }

// eachOption calls set with each option's name and its value, or list of values.
func eachOption(text string, set func(name string, values []string) error) error {
	t := optionText{strings.TrimSpace(text)}
	if strings.HasPrefix(t.rest, "(") && strings.HasSuffix(t.rest, ")") {
		t.rest = t.rest[1 : len(t.rest)-1]
	}
	for t.skip(" ,"); t.rest != ""; t.skip(" ,") {
		name := strings.ReplaceAll(strings.ToLower(t.until("= ,(")), "-", "_")
		if _, isFormat := formats[name]; isFormat {
			name, t.rest = "format", "="+name+","+t.rest
		}
		values, err := t.values(name)
		if err != nil {
			return fmt.Errorf("option %s: %w", name, err)
		}
		if err := set(name, values); err != nil {
			return err
		}
	}
	return nil
}

func (t *optionText) skip(set string) { t.rest = strings.TrimLeft(t.rest, set) }

func (t *optionText) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *optionText) until(stops string) (text string) {
	end := strings.IndexAny(t.rest, stops)
	if end < 0 {
		end = len(t.rest)
	}
	text, t.rest = t.rest[:end], t.rest[end:]
	return text
}

func (t *optionText) values(name string) ([]string, error) {
	t.skip(" ")
	assigned := t.take("=")
	isCharacter := name == "delimiter" || name == "quote" || name == "escape" || name == "decimal"
	// After "=", one character is itself, even a comma or a quote.
	if isCharacter && assigned && t.rest != "" && (len(t.rest) == 1 || t.rest[1] == ',' && !strings.HasPrefix(t.rest[2:], t.rest[:1])) {
		value := t.rest[:1]
		t.rest = t.rest[1:]
		return []string{value}, nil
	}
	t.skip(" ")
	if !t.take("(") {
		value, err := t.value(",")
		return []string{value}, err
	}
	var list []string
	for {
		value, err := t.value(",)")
		list = append(list, value)
		if err != nil || t.take(")") {
			return list, err
		} else if !t.take(",") {
			return nil, errors.New("the list has no closing parenthesis")
		}
	}
}

// value reads a bare value, or one in SQL's quotes.
func (t *optionText) value(stops string) (string, error) {
	t.skip(" ")
	escapes := t.take("E'") || t.take("e'")
	quote := "'"
	if !escapes && !t.take(quote) {
		quote = `"`
		if !t.take(quote) {
			return strings.TrimRight(t.until(stops), " "), nil
		}
	}
	var value string
	for value = t.until(quote); t.take(quote + quote); {
		value += quote + t.until(quote)
	}
	if !t.take(quote) {
		return "", errors.New("the value has no closing quote")
	}
	t.skip(" ")
	if escapes {
		value = strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r").Replace(value)
	}
	return value, nil
}
