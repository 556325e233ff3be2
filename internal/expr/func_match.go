package expr

import (
	"bytes"
	"errors"
	"regexp"

	"walrock/internal/change"
	"walrock/internal/expr/pattern"
	"walrock/internal/expr/syntax"
)

var errNoGroup = errors.New("the regular expression has no such group")

// match compiles LIKE, SIMILAR TO or REGEXP, leaving out any NOT.
func (c *compiler) match(n *syntax.Node) *term {
	args := c.texts(n.Args)
	if n.Text == "REGEXP" {
		return c.withRegexp(boolType, args, func(out *value, re *regexp.Regexp, in []*value) error {
			out.whole = truth(re.Match(in[0].text)).whole
			return nil
		})
	}
	escape := optional(args, 2, textLiteral("")).known()
	if escape == nil {
		return c.refuse("ESCAPE takes one character in quotes")
	}
	compile := pattern.Similar
	if n.Text == "LIKE" {
		compile = pattern.Like
		if len(args) == 2 {
			c.checkPlainLike(n, args[1])
		}
	}
	matcher := prepared(c, args[1], func(text string) (pattern.Matcher, error) { return compile(text, string(escape.text)) })
	return c.binary(boolType, args[0], args[1], func(out, in, text *value) error {
		matches, err := matcher(text)
		out.whole = truth(err == nil && matches(in.text)).whole
		return err
	})
}

// checkPlainLike refuses a LIKE that may have been written for Flink, where it is a search for a regular expression.
func (c *compiler) checkPlainLike(n *syntax.Node, text *term) {
	if v := text.known(); v != nil && bytes.IndexByte(v.text, '%') >= 0 {
		c.depart(departsLike)
		return
	}
	not := ""
	if n.Negated {
		not = "NOT "
	}
	c.refuse("LIKE is a search for a regular expression in Flink and a match of the whole text in SQL, and this pattern could be either. "+
		"Write %[1]sREGEXP %[2]s for Flink's meaning, or %[1]sLIKE %[2]s ESCAPE '\\' for SQL's", not, n.Args[1].Excerpt())
}

// withRegexp is strict for a function whose second argument is a regular expression.
func (c *compiler) withRegexp(typ change.Type, args []*term, op func(out *value, re *regexp.Regexp, in []*value) error) *term {
	compiled := prepared(c, args[1], pattern.Java)
	return c.strict(typ, args, func(out *value, in []*value) error {
		re, err := compiled(in[1])
		if err != nil {
			return err
		}
		return op(out, re, in)
	})
}

func (c *compiler) regexpReplace(args []*term) *term {
	if v := args[1].known(); v == nil {
		c.depart(departsBadRegexp)
		c.depart(departsRegexp)
	} else if re, err := pattern.Java(string(v.text)); err == nil && pattern.CanDiffer(re) {
		c.depart(departsRegexp)
	}
	m := c.machine
	return c.withRegexp(textType, args, func(out *value, re *regexp.Regexp, in []*value) error {
		room := m.limit - len(m.text)
		replaced := re.ReplaceAllFunc(in[0].text, func([]byte) []byte {
			if room -= len(in[2].text); room < 0 {
				return nil
			}
			return in[2].text
		})
		if room < 0 {
			return errTooLong
		}
		return m.keep(out, append(m.text, replaced...))
	})
}

func hasGroup(re *regexp.Regexp, group int64) bool {
	return group >= 0 && group <= int64(re.NumSubexp())
}

// groupText is what a group matched, if there is a match and the group took part in it.
func groupText(text []byte, match []int, group int64) (_ []byte, found bool) {
	if match == nil || match[2*group] < 0 {
		return nil, false
	}
	return text[match[2*group]:match[2*group+1]], true
}

// withGroup adds the default group to the arguments, and refuses a constant one that the expression lacks.
func (c *compiler) withGroup(args []*term, otherwise int64) []*term {
	group := optional(args, 2, intLiteral(otherwise))
	if args[1].known() != nil && group.known() != nil {
		if re, err := pattern.Java(string(args[1].known().text)); err == nil && !hasGroup(re, group.known().whole) {
			c.refuse("the regular expression has no group %d; group 0 is the whole match", group.known().whole)
		}
	}
	return []*term{args[0], args[1], group}
}

func (c *compiler) regexpExtract(args []*term) *term {
	return c.withRegexp(textType, c.withGroup(args, 0), func(out *value, re *regexp.Regexp, in []*value) error {
		if !hasGroup(re, in[2].whole) {
			return errNoGroup
		}
		var found bool
		out.text, found = groupText(in[0].text, re.FindSubmatchIndex(in[0].text), in[2].whole)
		return unless(found, errNull)
	})
}

func (c *compiler) regexpExtractAll(args []*term) *term {
	// A match takes far more memory to find than to write.
	const bytesPerGroup = 32
	m := c.machine
	return c.withRegexp(arrayOf(textType), c.withGroup(args, 1), func(out *value, re *regexp.Regexp, in []*value) error {
		if !hasGroup(re, in[2].whole) {
			return errNoGroup
		}
		most := m.limit/(bytesPerGroup*(re.NumSubexp()+1)) + 1
		matches := re.FindAllSubmatchIndex(in[0].text, most)
		if len(matches) == most {
			return errTooLong
		}
		dst := append(m.text, '{')
		for i, match := range matches {
			text, found := groupText(in[0].text, match, in[2].whole)
			dst = appendElement(dst, i, text, !found)
		}
		return m.keep(out, append(dst, '}'))
	})
}

func (c *compiler) regexpCount(args []*term) *term {
	return c.withRegexp(int32Type, args, func(out *value, re *regexp.Regexp, in []*value) error {
		out.whole = 0
		re.ReplaceAllFunc(in[0].text, func([]byte) []byte { // unlike FindAll, this keeps nothing for each match
			out.whole++
			return nil
		})
		return nil
	})
}

func (c *compiler) regexpInstr(args []*term) *term {
	return c.withRegexp(int32Type, args, func(out *value, re *regexp.Regexp, in []*value) error {
		out.whole = 0
		if at := re.FindIndex(in[0].text); at != nil {
			out.whole = runeCount(in[0].text[:at[0]]) + 1
		}
		return nil
	})
}
