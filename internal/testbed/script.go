package testbed

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Statements cuts a script after each line that ends in a semicolon outside $$ quotes, and drops whole-line comments.
func Statements(script string) []string {
	var statements []string
	var pending strings.Builder
	cut := func() {
		if statement := strings.TrimSpace(pending.String()); statement != "" {
			statements = append(statements, statement)
		}
		pending.Reset()
	}
	quoted := false
	for line := range strings.Lines(script) {
		trimmed := strings.TrimSpace(line)
		if !quoted && strings.HasPrefix(trimmed, "--") {
			continue
		}
		pending.WriteString(line)
		quoted = quoted != (strings.Count(line, "$$")%2 == 1)
		if !quoted && strings.HasSuffix(trimmed, ";") {
			cut()
		}
	}
	cut()
	return statements
}

// ExecScript runs a script's [Statements] in turn, so that each commits alone unless the script says BEGIN.
func ExecScript(ctx context.Context, conn *pgx.Conn, script string) error {
	for _, statement := range Statements(script) {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("PostgreSQL: %w\nin: %s", err, statement)
		}
	}
	return nil
}
