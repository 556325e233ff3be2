package config

import (
	"regexp"
	"slices"
	"strings"
)

// block is a map of the file that has its own set of keys.
type block string

const (
	topBlock       block = ""
	sourceBlock    block = "source"
	sinkBlock      block = "sink"
	pipelineBlock  block = "pipeline"
	routeBlock     block = "route"
	transformBlock block = "transform"
)

var blocks = []block{topBlock, sourceBlock, sinkBlock, pipelineBlock, routeBlock, transformBlock}

// form is the kind of value that an option takes.
type form int

const (
	plain    form = iota // one value, trimmed, that may hold no placeholder
	free                 // the same, but <x> and ${x} are its own business
	verbatim             // untrimmed, and null is a word
	secret               // verbatim, and never shown
	nested               // a list or a map
)

// option is a key of the file. It has one of read, inert and refused.
type option struct {
	key      string // each <part> stands for text of the user's
	form     form
	required bool
	once     bool // a repeat is an error, since dropping the first would change data

	read    func(*field)
	inert   string // why it has no meaning for walrock
	refused string // why it cannot be run, and what to do

	family *regexp.Regexp // matches the keys that a key with a <part> stands for
}

// options is the one table behind parsing, suggestions and the check of the
// manual. A block's options are read in this order.
var options map[block][]option

// The table is filled in here because it refers to functions that refer to it.
func init() {
	options = map[block][]option{
		topBlock:       topOptions(),
		sourceBlock:    slices.Concat(sourceOptions(), debeziumOptions()),
		sinkBlock:      slices.Concat(loadHeaderOptions(), sinkOptions()),
		pipelineBlock:  pipelineOptions(),
		routeBlock:     routeOptions(),
		transformBlock: transformOptions(),
	}
	parts := strings.NewReplacer("<n>", `([0-9]+)`, "<algorithm>", `([^.]+)`, "<salt>", `(.+)`, "<name>", `(.+)`)
	for _, table := range options {
		for i, o := range table {
			if strings.Contains(o.key, "<") {
				table[i].family = regexp.MustCompile("^" + parts.Replace(regexp.QuoteMeta(o.key)) + "$")
			}
		}
	}
}

func topOptions() []option {
	readMap := func(b block) func(*field) { return func(f *field) { f.readBlock(b, f.node, f.at) } }
	return []option{
		{key: "source", form: nested, required: true, read: readMap(sourceBlock)},
		{key: "sink", form: nested, required: true, read: readMap(sinkBlock)},
		{key: "pipeline", form: nested, read: readMap(pipelineBlock)},
		{key: "route", form: nested, read: func(f *field) {
			f.readRules(routeBlock, func() { f.Routes = append(f.Routes, Route{}) })
		}},
		{key: "transform", form: nested, read: func(f *field) {
			f.readRules(transformBlock, func() { f.Transforms, f.optionsDelimiter = append(f.Transforms, Transform{}), "," })
		}},
	}
}

// onlyALabel reads a name or a description, which is for people and not worth listing as ignored.
func onlyALabel(*field) {}

// inert makes options that have no meaning for the same reason.
func inert(reason string, keys ...string) []option { return alike(option{inert: reason}, keys) }

// refused makes options that are refused for the same reason.
func refused(reason string, keys ...string) []option { return alike(option{refused: reason}, keys) }

func alike(model option, keys []string) []option {
	table := make([]option, len(keys))
	for i, key := range keys {
		table[i] = model
		table[i].key = key
	}
	return table
}

// prefixed puts a prefix before each key.
func prefixed(prefix string, tables ...[]option) []option {
	table := slices.Concat(tables...)
	for i := range table {
		table[i].key = prefix + table[i].key
	}
	return table
}

// find returns a key's option, and the text that stands for each of its <parts>.
func (b block) find(key string) (*option, []string) {
	if strings.HasPrefix(key, headerPrefix) {
		key = strings.ToLower(key)
	}
	for i := range options[b] {
		o := &options[b][i]
		if o.family == nil && o.key == key {
			return o, nil
		}
		if o.family != nil {
			if parts := o.family.FindStringSubmatch(key); parts != nil {
				return o, parts[1:]
			}
		}
	}
	return nil, nil
}

func (b block) qualify(key string) string {
	if b == topBlock || key == "" {
		return string(b) + key
	}
	return string(b) + "." + key
}
