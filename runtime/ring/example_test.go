package ring_test

import (
	"fmt"

	"github.com/pgspecialize/specialize/runtime/ring"
)

func Example() {
	writer, reader := ring.New(64 << 10)
	defer reader.Close() // stops the writer if we leave early
	go func() {
		defer writer.Close()
		for _, word := range []string{"one", "two", "three"} {
			if writer.Write([]byte(word)) != nil {
				return
			}
		}
	}()
	for {
		message, err := reader.Read()
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(string(message))
	}
	// Output:
	// one
	// two
	// three
	// EOF
}
