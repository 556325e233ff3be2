package screen

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"
)

// LogHandler logs as text or json, or with auto in a short form above the live lines if this is a terminal.
func (l *Live) LogHandler(format, level string) (slog.Handler, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return nil, fmt.Errorf("--log-level is debug, info, warn or error, and not %q", level)
	}
	options := &slog.HandlerOptions{Level: least, ReplaceAttr: spellOut}
	switch {
	case format == "json":
		return slog.NewJSONHandler(l.out, options), nil
	case format == "auto" && l.terminal:
		return &shortHandler{live: l, least: least}, nil
	case format == "auto" || format == "text":
		return slog.NewTextHandler(l.out, options), nil
	}
	return nil, fmt.Errorf("--log-format is auto, text or json, and not %q", format)
}

// spellOut logs a table's name as one string, in JSON too.
func spellOut(_ []string, a slog.Attr) slog.Attr {
	if a.Value.Kind() == slog.KindAny {
		if named, is := a.Value.Any().(fmt.Stringer); is {
			return slog.String(a.Key, named.String())
		}
	}
	return a
}

// shortHandler logs for someone who is watching.
type shortHandler struct {
	live  *Live
	least slog.Level
	attrs []slog.Attr
}

func (h *shortHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.least }

func (h *shortHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &shortHandler{h.live, h.least, slices.Concat(h.attrs, attrs)}
}

// WithGroup drops the group's name: a short line is better without it.
func (h *shortHandler) WithGroup(string) slog.Handler { return h }

func (h *shortHandler) Handle(_ context.Context, r slog.Record) error {
	message := map[slog.Level]style{slog.LevelWarn: yellow, slog.LevelError: red}[r.Level]
	text := line{dim.of(r.Time.Format(time.TimeOnly) + " "), message.of(r.Message)}
	add := func(a slog.Attr) bool {
		text = append(text, dim.f("  %s ", a.Key), plain.of(a.Value.Resolve().String()))
		return true
	}
	for _, a := range h.attrs {
		add(a)
	}
	r.Attrs(add)
	return h.live.print(text)
}
