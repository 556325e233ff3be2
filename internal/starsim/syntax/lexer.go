package syntax

import (
	"strings"
	"unicode/utf8"

	"walrock/internal/starsim/sqlerr"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	quotedToken // an identifier in backticks
	stringToken
	hexToken
	numberToken
	symbolToken
)

type token struct {
	kind   tokenKind
	text   string // as written
	offset int
	pos    sqlerr.Pos
}

// reserved lists the words that cannot be a name without backticks.
var reserved = wordSet(`ADD ALL ALTER ANALYZE AND ARRAY AS ASC BETWEEN BIGINT BOTH BY CASE CHAR CHARACTER CHECK COLLATE
	COLUMN CONVERT CREATE CROSS CUBE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DATABASE DATABASES DECIMAL
	DEFAULT DELETE DESC DESCRIBE DISTINCT DOUBLE DROP DUAL ELSE EXCEPT EXISTS EXPLAIN FALSE FLOAT FOR FORCE FROM FULL
	FUNCTION GRANT GROUP GROUPS HAVING IF IGNORE IN INDEX INNER INSERT INT INTEGER INTERSECT INTO IS JOIN JSON KEY KEYS
	KILL LARGEINT LATERAL LEFT LIKE LIMIT LOAD MINUS NOT NULL ON OR ORDER OUTER OVER PARTITION PRIMARY PROCEDURE RANGE
	RANK READ REGEXP RELEASE RENAME REPLACE REVOKE RIGHT RLIKE ROW ROWS SCHEMA SCHEMAS SELECT SET SHOW SMALLINT SYSTEM
	TABLE TEXT THEN TINYINT TO TRUE UNION UNIQUE UNSIGNED UPDATE USE USING VALUES VARCHAR WHEN WHERE WITH`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// tokenize never fails: what it cannot read becomes a symbol that no rule accepts.
func tokenize(src string) []token {
	var tokens []token
	pos := sqlerr.Pos{Line: 1}
	for offset := 0; offset < len(src); {
		size := blankSize(src[offset:])
		if size == 0 {
			var kind tokenKind
			kind, size = scanToken(src[offset:])
			tokens = append(tokens, token{kind, src[offset : offset+size], offset, pos})
		}
		for _, r := range src[offset : offset+size] {
			if pos.Column++; r == '\n' {
				pos = sqlerr.Pos{Line: pos.Line + 1}
			}
		}
		offset += size
	}
	return append(tokens, token{endToken, "<EOF>", len(src), pos})
}

// blankSize is the length of the white space or comment that starts s.
func blankSize(s string) int {
	if strings.HasPrefix(s, "--") {
		line, _, _ := strings.Cut(s, "\n")
		return len(line)
	}
	return len(s) - len(strings.TrimLeft(s, " \t\r\n")) + blockCommentSize(s)
}

func blockCommentSize(s string) int {
	if rest, ok := strings.CutPrefix(s, "/*"); ok {
		if end := strings.Index(rest, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func scanToken(s string) (tokenKind, int) {
	c := s[0]
	switch {
	case c == '\'' || c == '"':
		return scanQuoted(s, 0, stringToken)
	case c == '`':
		return scanQuoted(s, 0, quotedToken)
	case (c == 'x' || c == 'X') && strings.HasPrefix(s[1:], "'"):
		return scanQuoted(s, 1, hexToken)
	case isDigit(c):
		return numberToken, numberSize(s)
	case isWordByte(c):
		return wordToken, skipWhile(s, 0, isWordByte)
	case strings.HasPrefix(s, "/*"):
		return symbolToken, len(s)
	}
	for _, symbol := range []string{"<=>", "<=", ">=", "<>", "!=", "@@", "->"} {
		if strings.HasPrefix(s, symbol) {
			return symbolToken, len(symbol)
		}
	}
	return symbolToken, 1
}

func scanQuoted(s string, open int, kind tokenKind) (tokenKind, int) {
	quote := s[open]
	for i := open + 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && quote != '`', s[i] == quote && i+1 < len(s) && s[i+1] == quote:
			i++
		case s[i] == quote:
			return kind, i + 1
		}
	}
	return symbolToken, len(s)
}

func numberSize(s string) int {
	end := skipWhile(s, 0, isDigit)
	if strings.HasPrefix(s[end:], ".") {
		end = skipWhile(s, end+1, isDigit)
	}
	if end+1 < len(s) && s[end]|0x20 == 'e' {
		digits := end + 1
		if s[digits] == '-' || s[digits] == '+' {
			digits++
		}
		if after := skipWhile(s, digits, isDigit); after > digits {
			return after
		}
	}
	return end
}

func skipWhile(s string, i int, holds func(byte) bool) int {
	for i < len(s) && holds(s[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// unquote collapses doubled quotes first and backslashes second, as StarRocks does.
func unquote(literal string) string {
	quote := literal[:1]
	s := strings.ReplaceAll(literal[1:len(literal)-1], quote+quote, quote)
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			i++
			c = s[i]
			if control := strings.IndexByte("ntrb0Z", c); control >= 0 {
				c = "\n\t\r\b\x00\x1a"[control]
			} else if c == '_' || c == '%' {
				out.WriteByte('\\')
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}
