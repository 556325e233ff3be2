package testbed

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// everyTable turns the tutorial's file into one that takes all of schema public, as it is, under a site's names.
const everyTable = `
source:
  username: ${user}
  tables: ${db}.public.\.*
  slot.name: ${slot}
sink:
  username: ${sink_user}
route:
  - source-table: public.\.*
    sink-table: ${sink}.<>
    replace-symbol: <>
transform: null
`

// File returns a pipeline file that sends every table of schema public to the sink database, with each overlay applied
// in turn. An overlay is YAML, with the placeholders of [Names.Expand]. Its keys replace those of the same block one
// by one, a list replaces the whole list, and null removes.
func (s *Site) File(overlays ...string) (string, error) {
	file := map[string]any{}
	for _, text := range append([]string{s.TutorialFile(), everyTable}, overlays...) {
		var overlay map[string]any
		if err := yaml.Unmarshal([]byte(s.Expand(text)), &overlay); err != nil {
			return "", fmt.Errorf("%w\nin: %s", err, text)
		}
		merge(file, overlay)
	}
	text, err := yaml.Marshal(file)
	return string(text), err
}

func merge(into, from map[string]any) {
	for key, value := range from {
		old, wasBlock := into[key].(map[string]any)
		block, isBlock := value.(map[string]any)
		switch {
		case value == nil:
			delete(into, key)
		case wasBlock && isBlock:
			merge(old, block)
		default:
			into[key] = value
		}
	}
}
