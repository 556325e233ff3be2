// Package scaffold writes a first pipeline file, and the SQL that sets both servers up for it. It connects to nothing.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
)

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"yaml": scalar, "pg": postgres.Quote, "starrocksName": starrocks.QuoteName,
}).ParseFS(files, "*.tmpl"))

// Options are what the user gives.
type Options struct {
	Postgres, StarRocks, LoadURL string
	// Tables are spelled table or schema.table. None means all of schema public.
	Tables []string
	// Path is where the file will be.
	Path string
}

// page is what the templates see.
type page struct {
	Options
	Source, Sink address
	SSLMode      string
	// Name is the slot's and the publication's.
	Name string
	// Patterns spells the tables for the file, and Listed for SQL.
	Patterns, Listed string
	Schemas          []string
	Routes           []route
	// trial fills the passwords in, so that the file can be read before they are set.
	trial bool
}

type route struct{ From, To string }

// Secret spells a password that comes from the environment.
func (p *page) Secret(variable string) string {
	if p.trial {
		return "trial"
	}
	return "${env:" + variable + "}"
}

var sinkUser = regexp.MustCompile(`^[\w.-]+$`)

// Write returns a pipeline file that walrock can read, and the instructions that go with it.
func Write(options Options) (file, instructions string, err error) {
	p := &page{Options: options, trial: true}
	if err := p.readAddresses(); err != nil {
		return "", "", err
	}
	if err := p.readTables(); err != nil {
		return "", "", err
	}
	name := "walrock_" + config.AsSlotName(p.Source.Database)
	p.Name = name[:min(len(name), 50)] // a shard's suffix must fit too
	trial, err := p.render("pipeline.yaml.tmpl")
	if err == nil {
		_, err = config.Parse(options.Path, []byte(trial))
	}
	if err != nil {
		return "", "", fmt.Errorf("these arguments make no valid file: %s", err.Error())
	}
	p.trial = false
	file, errFile := p.render("pipeline.yaml.tmpl")
	instructions, err = p.render("instructions.sql.tmpl")
	return file, instructions, errors.Join(errFile, err)
}

func (p *page) render(name string) (string, error) {
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, name, p)
	return text.String(), err
}

func (p *page) readAddresses() (err error) {
	if p.Source, err = parseAddress(p.Postgres, "PostgreSQL", "5432", "postgres", "postgresql"); err != nil {
		return err
	}
	if p.Sink, err = parseAddress(p.StarRocks, "StarRocks", "9030", "mysql", "starrocks"); err != nil {
		return err
	}
	if p.Source.Database == "" {
		return errors.New("the address of PostgreSQL lacks the database, as in postgres://host/shop")
	}
	p.Sink.Database, p.SSLMode = cmp.Or(p.Sink.Database, p.Source.Database), p.Source.query.Get("sslmode")
	p.LoadURL = cmp.Or(p.LoadURL, net.JoinHostPort(p.Sink.Host, "8030"))
	if p.Source.query.Del("sslmode"); len(p.Source.query)+len(p.Sink.query) > 0 {
		return errors.New("the only parameter that an address may have is PostgreSQL's sslmode; add other settings to the file afterwards")
	}
	if !sinkUser.MatchString(p.Sink.User) {
		return errors.New("the StarRocks user may have only letters, digits and _ . -")
	}
	if starrocks.CheckDatabaseName(p.Sink.Database) != nil {
		return fmt.Errorf("StarRocks cannot have a database called %q; end its address with /NAME", p.Sink.Database)
	}
	return nil
}

func (p *page) readTables() error {
	var patterns, listed []string
	for _, text := range p.Tables {
		parts := strings.Split(strings.TrimSpace(text), ".")
		if len(parts) == 1 {
			parts = []string{"public", parts[0]}
		}
		if len(parts) != 2 || slices.Contains(parts, "") || strings.Contains(text, "*") {
			return fmt.Errorf("--tables takes table or schema.table, and not %q; write patterns in the file afterwards", text)
		}
		patterns = append(patterns, p.Source.Database+"."+config.Literal(parts[0])+"."+config.Literal(parts[1]))
		listed = append(listed, postgres.QuoteTable(change.TableName{Schema: parts[0], Name: parts[1]}))
		if !slices.Contains(p.Schemas, parts[0]) {
			p.Schemas = append(p.Schemas, parts[0])
		}
	}
	if len(p.Tables) == 0 {
		patterns, p.Schemas = []string{p.Source.Database + `.public.\.*`}, []string{"public"}
	}
	p.Patterns, p.Listed = strings.Join(patterns, ", "), strings.Join(listed, ", ")
	for _, schema := range p.Schemas {
		prefix := ""
		if len(p.Schemas) > 1 && schema != "public" { // tables of one name must not be merged
			prefix = schema + "_"
		}
		p.Routes = append(p.Routes, route{config.Literal(schema) + `.\.*`, p.Sink.Database + "." + prefix + "<>"})
	}
	return nil
}

// scalar spells text as one YAML value, in which nothing is taken for a reference.
func scalar(text string) (string, error) {
	node := yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.NewReplacer("${env:", "$${env:", "${file:", "$${file:").Replace(text)}
	if strings.ContainsAny(text, "\r\n\u0085\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	spelled, err := yaml.Marshal(&node)
	return strings.TrimSuffix(string(spelled), "\n"), err
}
