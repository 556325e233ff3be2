// Package flink runs a pipeline file in the real Flink CDC: in one JVM, with checkpoints, and on loopback only.
package flink

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"walrock/internal/testbed/proc"
)

//go:embed RunPipeline.java
var launcher []byte

// Runner is a Flink CDC that is ready to start.
type Runner struct{ jvm []string }

// Prepare compiles the launcher into a directory, which also takes Flink's temporary files.
func Prepare(ctx context.Context, classPath, dir string) (*Runner, error) {
	source := filepath.Join(dir, "RunPipeline.java")
	if err := os.WriteFile(source, launcher, 0o600); err != nil {
		return nil, err
	}
	if out, err := exec.CommandContext(ctx, "javac", "-proc:none", "-cp", classPath, "-d", dir, source).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compile against Flink's class path: %w\n%s", err, out)
	}
	jvm := []string{"-Xmx1g", "-XX:+UseParallelGC", "-Djava.io.tmpdir=" + dir, "--add-opens=java.sql/java.sql=ALL-UNNAMED"}
	for opened := range strings.FieldsSeq(`java.lang java.lang.reflect java.net java.io java.nio sun.nio.ch java.text java.time
		java.util java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks`) {
		jvm = append(jvm, "--add-opens=java.base/"+opened+"=ALL-UNNAMED")
	}
	return &Runner{append(jvm, "-cp", dir+string(os.PathListSeparator)+classPath)}, nil
}

// Start runs a pipeline file. Each option is one of Flink's, as name=value.
func (r *Runner) Start(file string, options ...string) (*proc.Process, error) {
	// Or Flink loads a connector's bundled libraries a second time, and their types do not match.
	const oneLoader = "classloader.resolve-order=parent-first"
	return proc.Start("java", slices.Concat(r.jvm, []string{"RunPipeline", file, oneLoader}, options)...)
}
