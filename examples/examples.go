// Package examples gives the tests and the demo the example files, so that the files are known to work.
package examples

import _ "embed"

// The tutorial: what an administrator runs on each side, and the file that the user runs.
var (
	//go:embed tutorial/postgres.sql
	TutorialPostgres string
	//go:embed tutorial/starrocks.sql
	TutorialStarRocks string
	//go:embed tutorial/pipeline.yaml
	TutorialPipeline string
)
