package syntax

import (
	"slices"
	"strings"
)

// String is the canonical form, which parses to the same tree. It is saved in
// fingerprints: a change to it makes every transformed table be copied again.
func (n *Node) String() string {
	var p printer
	p.node(n)
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p *printer) node(n *Node) {
	switch n.Kind {
	case Column:
		p.put("`", strings.ReplaceAll(n.Text, "`", "``"), "`")
	case Number, Keyword:
		p.put(n.Text)
	case String:
		p.put("'", strings.ReplaceAll(n.Text, "'", "''"), "'")
	case Typed:
		p.list(n.Text+" ", n.Args, "")
	case Interval:
		p.list("INTERVAL ", n.Args, " "+n.Text)
	case Case, CaseOf:
		p.choice(n)
	case Cast:
		p.list(n.Text+"(", n.Args, " AS "+n.Type.String()+")")
	case Call:
		p.list(n.Text+"(", n.Args, ")")
	case List:
		p.list(n.Text+"[", n.Args, "]")
	case Subscript:
		p.operand(n.Args[0])
		p.list("[", n.Args[1:], "]")
	case Prefix:
		p.list(n.Text+" (", n.Args, ")")
	default:
		p.operator(n)
	}
}

func (p *printer) operator(n *Node) {
	word := n.Text
	if rest, is := strings.CutPrefix(word, "IS "); is && n.Negated {
		word = "IS NOT " + rest
	} else if n.Negated {
		word = "NOT " + word
	}
	p.operand(n.Args[0])
	switch n.Kind {
	case Postfix:
		p.put(" ", word)
	case In:
		p.list(" "+word+" (", n.Args[1:], ")")
	default:
		for _, arg := range n.Args[1:] {
			p.put(" ", word, " ")
			p.operand(arg)
			switch n.Kind {
			case Between:
				word = "AND"
			case Match:
				word = "ESCAPE"
			}
		}
	}
}

var operatorKinds = []Kind{Prefix, Postfix, Infix, Between, In, Match}

func (p *printer) operand(n *Node) {
	if slices.Contains(operatorKinds, n.Kind) || n.Kind == Number && n.Text[0] == '-' {
		p.list("(", []*Node{n}, ")")
	} else {
		p.node(n)
	}
}

func (p *printer) list(before string, nodes []*Node, after string) {
	p.put(before)
	for i, n := range nodes {
		if i > 0 {
			p.put(", ")
		}
		p.node(n)
	}
	p.put(after)
}

func (p *printer) choice(n *Node) {
	args := n.Args
	p.put("CASE")
	if n.Kind == CaseOf {
		p.list(" ", args[:1], "")
		args = args[1:]
	}
	for ; len(args) > 1; args = args[2:] {
		p.list(" WHEN ", args[:1], "")
		p.list(" THEN ", args[1:2], "")
	}
	p.list(" ELSE ", args, " END")
}
