package config

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func tutorial(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/tutorial.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTutorial(t *testing.T) {
	cfg, err := Load("testdata/tutorial.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s, k := cfg.Source, cfg.Sink
	equal(t, "source", fmt.Sprintln(s.Host, s.Port, s.User, s.Password.Reveal(), s.Database, s.Slot, s.Publication, s.ManagePublication, s.Startup, s.TLS.Mode),
		"127.0.0.1 5432 flink_cdc source-secret shop flink_starrocks flink_pub true initial prefer\n")
	equal(t, "sink", fmt.Sprintln(k.QueryAddresses, k.LoadURLs, k.User, k.Password.Reveal(), k.FlushInterval, k.TableProperties),
		"[127.0.0.1:9030] [http://127.0.0.1:8030] flink_sink sink-secret 5s map[replication_num:1]\n")
	equal(t, "pipeline", cfg.Pipeline, Pipeline{Name: "PostgreSQL to StarRocks", Parallelism: 1, Zone: time.UTC, Memory: 128 << 20})
	equal(t, "ignored", cfg.Ignored, nil)
	equal(t, "targets", targetsOf(t, cfg, "public.orders"), tables("shop.orders"))
	equal(t, "projection", cfg.TransformFor(table("public.orders")).Projection, Text{
		"order_id, customer, amount, status, CAST(created_at AS TIMESTAMP(6)) AS created_at",
		Position{"testdata/tutorial.yaml", 30, "transform.projection"},
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := tutorial(t)
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          string(wide),
		"trailing blanks": strings.ReplaceAll(clean, "\n", "  \n"),
		"quotes":          strings.ReplaceAll(clean, "5432", `"5432"`),
		"end marker":      clean + "\n---\n",
	} {
		equal(t, name, mustParse(t, text), mustParse(t, clean))
	}
}

func TestValuesAreReadAsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"0123": "0123", "no": "no", "1e3": "1e3", "0x1F": "0x1F", "null": "null", "~": "~", "1.10": "1.10", "2001-01-01": "2001-01-01",
		`""`: "", `" a "`: " a ", `"<a>"`: "<a>", "a<b>c": "a<b>c", "a${b}": "a${b}", "$${env:X}": "${env:X}", "!!str 1": "1",
	} {
		equal(t, typed, file{source: "password: " + typed}.load(t).Source.Password.Reveal(), want)
	}
}

func TestAllProblemsAtOnce(t *testing.T) {
	text := strings.NewReplacer("hostname:", "hostnme:", "5432", "fifty", "flink_starrocks", "Flink-SR", "  load-url: 127.0.0.1:8030\n", "",
		"replace-symbol", "replace_symbol", "parallelism: 1", "schema.change.behavior: evolv").Replace(tutorial(t))
	equal(t, "problems", problemsOf(t, text).Error(), strings.Join([]string{
		"p.yaml:4: source.hostnme: unknown key; did you mean `hostname`?",
		"p.yaml:5: source.port: must be a whole number from 1 to 65535",
		"p.yaml:9: source.slot.name: a slot's name has at most 63 lower-case letters, digits and underscores; did you mean `flink_sr`?",
		"p.yaml:13: sink.load-url: is required",
		"p.yaml:24: route.sink-table: holds the unfilled placeholder `<>`; fill it in, or name it in replace-symbol to mean the source table's name",
		"p.yaml:25: route.replace_symbol: unknown key; did you mean `replace-symbol`?",
		"p.yaml:33: pipeline.schema.change.behavior: must be one of: evolve, try_evolve, lenient, ignore, exception; did you mean `evolve`?",
	}, "\n"))
}

func TestSlipsAreNamed(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"  port", "\tport", ":5: the line is indented with a tab"},
		{"port: ", "port：", ":5: the line has a full-width colon"},
		{"source:", "source：", ":1: the line has a full-width colon"},
		{"  parallelism", "\u00a0\u00a0parallelism", ":34: the line has a no-break"},
		{"port: ", "port:", ":5: the line needs a space after the colon"},
		{"port: ", "port = ", ":5: the line has ="},
		{"source-secret", "@x", ":7: the line has a value that starts with @"},
		{"source-secret", "a: b", ":7: the line has a value that holds a colon"},
		{"source-secret", "*x", ":7: the line has a value that starts with *"},
		{"source:", "```yaml\nsource:", ":1: the line is a Markdown fence"},
		{"source-secret", "!x y", ":7: source.password: starts with !"},
		{"source-secret", "&x y", ":7: source.password: starts with &"},
		{"source-secret", "#x", ":7: source.password: has no value"},
		{"source-secret", "{{ pw }}", ":7: source.password: takes one value"},
		{"source-secret", "<your password>", ":7: source.password: is an unfilled <placeholder>"},
		{"source-secret", "caf\xe9", ":7: the line is not UTF-8"},
		{"127.0.0.1:8030", "<fe_host>:8030", ":17: sink.load-url: holds the unfilled placeholder <fe_host>"},
		{"flink_cdc", "${PGUSER}", "did you mean `${env:PGUSER}`?"},
		{"flink_cdc", "“flink_cdc”", ":6: source.username: is in curly quotes"},
		{"order_id, ", "*, ", `:30: the line has a value that starts with *; write \*`},
		{`public.\.*`, `"public.\.*"`, ":24: the line has a backslash inside double quotes"},
		{"orders, shop", "orders，shop", "full-width commas"},
		{"route:", "routes:", "did you mean `route`?"},
		{"  slot.name", "slot.name: x\n  #", "not valid YAML"},
		{"  parallelism", "parallelism", "it belongs under `pipeline`"},
		{"\ntransform:", "\n---\ntransform:", "a second YAML document"},
		{"  - source-table: public.orders\n  ", "  source-table: public.orders\n", "transform: expected a list"},
		{"debezium.publication.name: flink_pub", "debezium: {publication: {name: p}}", "options are not nested"},
	} {
		wantProblem(t, strings.Replace(tutorial(t), c.from, c.to, 1), c.want)
	}
	if got := problemsOf(t, transform("filter: >", "  a = 1 AND", "  b::int > 0").String()+"- x").Error(); strings.Contains(got, "the line") {
		t.Errorf("an expression is blamed for another line's slip: %s", got)
	}
	wantProblem(t, "# nothing\n", "is empty")
	wantProblem(t, "just text", "expected lines of `key: value`")
}

func TestRepeatedKeys(t *testing.T) {
	cfg := file{source: "port: 1\nport: 2"}.load(t)
	equal(t, "port", cfg.Source.Port, 2)
	equal(t, "ignored", fmt.Sprint(cfg.Ignored), "[p.yaml:8: source.port: line 9 sets it again]")
	wantProblem(t, file{source: "debezium.column.mask.with.3.chars: a\ndebezium.column.mask.with.3.chars: b"}.String(), "is also on line 8")
	wantProblem(t, transform("filter: a", "filter: b").String(), "is also on line")
	wantProblem(t, tutorial(t)+"\ntransform: []", "is also on line 28")
}

func TestReferences(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	t.Setenv("WALROCK_TEST_FE", "fe9")
	t.Setenv("WALROCK_TEST_EMPTY", "")
	write("pw", "\ufeff ${env:WALROCK_TEST_FE}: #\r\n")
	cfg, err := Load(write("p.yaml", file{source: "password: ${file:pw}", sink: "load-url: ${env:WALROCK_TEST_FE}:8030\npassword: ${env:WALROCK_TEST_EMPTY}"}.String()))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "file", cfg.Source.Password.Reveal(), " ${env:WALROCK_TEST_FE}: #")
	equal(t, "env", cfg.Sink.LoadURLs, []string{"http://fe9:8030"})
	half := "${file:" + write("half", strings.Repeat("x", maxFileSize/2+1)) + "}"
	for value, want := range map[string]string{
		"${env:WALROCK_TEST_UNSET}": "WALROCK_TEST_UNSET is not set",
		"${env:WALROCK_TEST_EMPTY}": "is empty once filled in",
		"${env:A:-b}":               "no default",
		"${env:A":                   "no closing }",
		"${file:" + dir + "/none}":  "no such file",
		half + half:                 "more than 1 MiB",
	} {
		wantProblem(t, transform("filter: "+value).String(), want)
	}
	_, err = Load(write("large.yaml", tutorial(t)+strings.Repeat("\n", maxFileSize)))
	equal(t, "large", fmt.Sprint(err), dir+"/large.yaml: is larger than 1 MiB, the limit for a pipeline file")
	_, err = Load(dir + "/none")
	equal(t, "absent", fmt.Sprint(err), dir+"/none: cannot read the pipeline file: no such file or directory")
}

func TestAliasesAndLimits(t *testing.T) {
	equal(t, "alias", file{source: "password: &pw x1", sink: "password: *pw"}.load(t).Sink.Password.Reveal(), "x1")
	bomb := "a0: &a0 x\n"
	for i := range 20 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	wantProblem(t, bomb, "aliases are expanded")
	wantProblem(t, "source: &a [*a]", "aliases are expanded")
	wantProblem(t, "source: "+strings.Repeat("[", 100000), "not valid YAML")
	wantProblem(t, file{source: "tables: d.s." + strings.Repeat("x{999}", 2000)}.String(), "patterns are too large")
}
