package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	reference = regexp.MustCompile(`\$?\$\{(env|file):([^}]*)(\}?)`)
	// The <name> of a regular expression's (?<name> or (?P<name> is no placeholder.
	placeholder = regexp.MustCompile(`(\(\?P?)?(<\pL[\pL\pN_ .-]*>|\$\{(\w+)\})`)
	envName     = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// fillReferences replaces ${env:NAME} and ${file:PATH}. What they bring in is not searched again.
func (f *field) fillReferences(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "$$") {
			return match[1:]
		}
		f.filled = true
		parts := reference.FindStringSubmatch(match)
		if parts[3] == "" {
			f.fail("has a ${%s: with no closing }; write $${%[1]s: for the text itself", parts[1])
			return ""
		}
		if f.filledIn <= maxFileSize {
			value := f.lookUp(parts[1], parts[2])
			if f.filledIn += len(value); f.filledIn <= maxFileSize {
				return value
			}
		}
		f.fail("references bring in more than 1 MiB")
		return ""
	})
}

func (f *field) lookUp(kind, name string) string {
	if kind == "env" {
		value, set := os.LookupEnv(name)
		if !envName.MatchString(name) {
			f.fail("${env:NAME} takes only the name of a variable, with no default")
		} else if !set {
			f.fail("the environment variable %s is not set", name)
		}
		return value
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(f.file), name)
	}
	data, err := readFile(name)
	if err != nil {
		f.fail("cannot read %s: %v", name, err)
	}
	if len(data) > maxFileSize {
		return string(data) // untrimmed, so that it stays over the limit
	}
	return strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\r\n")
}

// checkPlaceholders finds what a template left to fill in. Quotes mark a password as meant.
func (f *field) checkPlaceholders() {
	text, form := f.node.Value, f.option.form
	if form == secret && f.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 && text != "" && placeholder.FindString(text) == text {
		f.fail("is an unfilled <placeholder> or ${placeholder}; write the password or ${env:NAME}, or quote it if it is the password")
	}
	if form != plain {
		return
	}
	for _, parts := range placeholder.FindAllStringSubmatch(text, 10) {
		switch {
		case parts[1] != "":
		case strings.Contains(text, "@") || strings.Contains(strings.ToLower(text), "password"):
			f.fail("holds an unfilled <placeholder> or ${placeholder}")
		case parts[3] != "":
			f.report(f.at, "${env:"+parts[3]+"}", "holds the unfilled placeholder %s", parts[2])
		default:
			f.fail("holds the unfilled placeholder %s", parts[2])
		}
	}
}
