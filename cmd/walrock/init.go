package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/scaffold"
)

func initCommand() *cobra.Command {
	var options scaffold.Options
	command := &cobra.Command{
		Use:   "init POSTGRES_URL STARROCKS_ADDRESS",
		Short: "Write a pipeline file, and print the SQL for the administrators",
		Long: "Write a commented pipeline file, and print the SQL that the administrators must run.\n\n" +
			"The addresses are postgres://[USER@]HOST[:PORT]/DATABASE and [USER@]HOST[:PORT][/DATABASE].\n" +
			"It connects to nothing. The file takes its passwords from the environment.",
		Example: "  walrock init postgres://db.internal/shop starrocks.internal\n" +
			"  walrock init postgres://cdc@db:5433/shop loader@fe:9030/analytics --tables orders,sales.items -o shop.yaml",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give the addresses of PostgreSQL and of StarRocks")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, args []string) error {
			options.Postgres, options.StarRocks = args[0], args[1]
			file, instructions, err := scaffold.Write(options)
			if err != nil {
				return usageError{err}
			}
			if err := create(options.Path, file); err != nil {
				return err
			}
			_, err = fmt.Fprint(c.OutOrStdout(), instructions)
			return err
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.Path, "output", "o", "pipeline.yaml", "the `file` to write, which must not exist")
	flags.StringSliceVar(&options.Tables, "tables", nil, "the tables, each as table or schema.table (default all of schema public)")
	flags.StringVar(&options.LoadURL, "load-url", "", "the HTTP `address` of StarRocks (default port 8030 of its host)")
	return command
}

func create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists. Fix: remove it, or give --output another name", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
