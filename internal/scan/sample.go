package scan

import (
	"context"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
)

const sampleRows = 10_000

// Fits reports whether a sink type suits a sample of a column's values no worse than its fallback, text, would.
func Fits(ctx context.Context, cfg *config.Config, source *postgres.Source, table *change.Table, slot int, to change.SinkType) (bool, error) {
	options, from := mapping.Options(cfg, false, true), table.Columns[slot].Type
	fallback, _ := convert.TextFallback(from)
	encode, err := convert.New(from, to, false, options)
	if err != nil {
		return false, err
	}
	asText, err := convert.New(from, fallback, false, options)
	if err != nil {
		return false, err
	}
	reader, err := source.Read(ctx, table)
	if err != nil {
		return false, err
	}
	defer reader.Close()
	fits, row := true, make(change.Row, len(table.Columns))
	var buffer []byte
	err = reader.Sample(ctx, sampleRows, []int{slot}, row, func() (err error) {
		if row[slot] == nil || !fits {
			return nil
		}
		if buffer, err = encode(buffer[:0], row[slot]); convert.IsMisfit(err) {
			buffer, err = asText(buffer[:0], row[slot])
			fits = err != nil
		}
		return nil
	})
	return fits, err
}
