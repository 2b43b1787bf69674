package regex

import (
	"slices"
	"strings"
	"unicode"
)

var errBadRange = invalid("invalid character range")

// brackets reads what follows a [, through its ].
func (p *parser) brackets() set {
	var members set
	negated := p.accept("^")
	for first := true; first || !p.accept("]"); first = false {
		if !first && p.atRange() {
			panic(errBadRange)
		}
		members = append(members, p.bracketItem()...)
		if len(members) > maxSize/spanSize {
			panic(errTooLong)
		}
	}
	if !negated {
		return members
	}
	if p.stopAtNewline {
		members = members.with('\n')
	}
	return members.complement()
}

func (p *parser) atRange() bool {
	return strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]")
}

func (p *parser) requireMore() {
	if p.rest == "" {
		panic(invalid("brackets [] not balanced"))
	}
}

func (p *parser) bracketItem() set {
	low, class := p.bracketElement()
	if class != nil {
		return class
	}
	if !p.atRange() {
		return p.character(low)
	}
	p.accept("-")
	if strings.HasPrefix(p.rest, "[:") || strings.HasPrefix(p.rest, "[=") {
		panic(errBadRange)
	}
	high, class := p.bracketElement()
	if p.rules.Encoding.Reordered() && high > unicode.MaxASCII {
		panic(unsupported("a range beyond ASCII under " + p.rules.Encoding.String()))
	}
	if class != nil {
		panic(errBadRange)
	}
	p.requireMore()
	if high < low {
		panic(errBadRange)
	}
	return p.between(low, high)
}

func (p *parser) bracketElement() (rune, set) {
	p.requireMore()
	switch {
	case p.accept("[."):
		return element(p.name(".]")), nil
	case p.accept("[="):
		return 0, p.character(element(p.name("=]")))
	case p.accept("[:"):
		return 0, p.class(p.name(":]"))
	case p.flavor != advanced:
		return p.nextRune(), nil
	}
	return p.characterOrClass()
}

// name reads the name of a class or an element, through its closing.
func (p *parser) name(closing string) (name string) {
	name, p.rest, _ = strings.Cut(p.rest, closing)
	p.requireMore()
	return name
}

// characterNames are POSIX's, in the order of ASCII.
const characterNames = `NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab FF/form-feed
	CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS IS3/GS IS2/RS IS1/US
	space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe left-parenthesis
	right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus period/full-stop slash/solidus
	zero one two three four five six seven eight nine colon semicolon less-than-sign equals-sign greater-than-sign question-mark
	commercial-at A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
	left-square-bracket backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent underscore/low-line
	grave-accent a b c d e f g h i j k l m n o p q r s t u v w x y z
	left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL`

// element returns the character that a collating element stands for.
func element(name string) rune {
	if characters := []rune(name); len(characters) == 1 {
		return characters[0]
	}
	for c, names := range strings.Fields(characterNames) {
		if slices.Contains(strings.Split(names, "/"), name) {
			return rune(c)
		}
	}
	panic(invalid("invalid collating element"))
}
