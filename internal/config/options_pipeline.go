package config

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

func pipelineOptions() []option {
	return slices.Concat(
		[]option{
			{key: "name", form: free, read: func(f *field) { f.Pipeline.Name = f.text }},
			{key: "parallelism", read: func(f *field) { f.Pipeline.Parallelism = f.integer(1, 1024) }},
			{key: "schema.change.behavior", read: func(f *field) {
				behavior := oneOf(f, Evolve, TryEvolve, Lenient, Ignore, Exception)
				if !f.schemaChangesOff {
					f.Schema.Behavior = behavior
				} else if behavior != Ignore {
					f.ignore("source.schema-change.enabled is false, which means ignore")
				}
			}},
			{key: "local-time-zone", read: readZone},
			{key: "route-mode", read: func(f *field) { f.Pipeline.FirstRouteOnly = oneOf(f, "ALL_MATCH", "FIRST_MATCH") == "FIRST_MATCH" }},
			{key: "execution.runtime-mode", read: func(f *field) {
				if oneOf(f, "STREAMING", "BATCH") == "BATCH" && f.Source.Startup != StartSnapshot {
					f.fail("BATCH needs `scan.startup.mode: snapshot` under `source`")
				}
				f.ignore("source.scan.startup.mode alone says whether the pipeline ends")
			}},
			{key: "walrock.memory", read: func(f *field) { f.Pipeline.Memory = f.size(32) }},
			{key: "walrock.temp-dir", read: func(f *field) { f.Pipeline.TempDir = f.text }},
		},
		inert(flinkInternal, "schema-operator.rpc-timeout", "operator.uid.prefix", "schema.operator.uid", "sink.partitioning.strategy"),
		inert("computed decimals are always exact", "transform.decimal.precision.mode"),
		inert("walrock has no checkpoints; sink.buffer-flush.interval-ms sets the delay", "execution.checkpointing.<name>"),
		[]option{
			{key: "user-defined-function", form: nested, read: refuseByName("name", "walrock cannot run the Java function")},
			{key: "model", form: nested, read: refuseByName("model-name", "walrock cannot call the model")},
		},
	)
}

// refuseByName refuses each item of a list of Java extensions.
func refuseByName(nameKey, reason string) func(*field) {
	return func(f *field) {
		const fix = "; use built-in functions, or a generated column or view in StarRocks"
		items := f.node.Content
		if f.node.Kind != yaml.SequenceNode {
			items = []*yaml.Node{f.node}
		}
		for _, item := range items {
			name := ""
			for pair := range slices.Chunk(followAlias(item).Content, 2) {
				if len(pair) == 2 && pair[0].Value == nameKey {
					name = " " + f.quote(followAlias(pair[1]).Value)
				}
			}
			f.report(Position{File: f.file, Line: item.Line, Key: f.at.Key}, "", "is refused: %s%s%s", reason, name, fix)
		}
	}
}
