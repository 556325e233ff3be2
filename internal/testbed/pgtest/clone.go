package pgtest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// Clone starts a writable server restored from a base backup: same system identifier and timeline, no slots.
// The caller closes it.
func (s *Server) Clone(ctx context.Context) (*Server, error) {
	return create(s.options, func(clone *Server) error { return s.backUp(ctx, clone.home) })
}

// Standby starts a hot standby that streams from s, with settings added to those of s. If they have a
// primary_slot_name, the slot is created. The caller closes it.
func (s *Server) Standby(ctx context.Context, settings map[string]string) (*Server, error) {
	if slot := settings["primary_slot_name"]; slot != "" {
		if err := s.Exec(ctx, "postgres", "SELECT pg_create_physical_replication_slot('"+slot+"', true)"); err != nil {
			return nil, err
		}
	}
	primary := fmt.Sprintf("host=%s port=%d user=%s dbname=postgres application_name=standby", Host, s.Port, Superuser)
	options := s.options
	options.Settings = map[string]string{}
	maps.Copy(options.Settings, s.options.Settings)
	maps.Copy(options.Settings, settings)

	marker, content := "standby.signal", ""
	if s.Major >= 12 {
		options.Settings["primary_conninfo"] = primary
	} else {
		marker = "recovery.conf"
		content = fmt.Sprintf("standby_mode = on\nprimary_conninfo = '%s'\nprimary_slot_name = '%s'\n", primary, settings["primary_slot_name"])
		delete(options.Settings, "primary_slot_name")
	}
	return create(options, func(standby *Server) error {
		if err := s.backUp(ctx, standby.home); err != nil {
			return err
		}
		return standby.home.write(marker, []byte(content))
	})
}

// Promote makes a standby a primary, on a new timeline.
func (s *Server) Promote() error { return s.home.run("pg_ctl", "promote", "-w", "-D", s.home.data()) }

// backUp takes a base backup by the SQL functions, since the downloaded binaries have no pg_basebackup.
func (s *Server) backUp(ctx context.Context, to *home) error {
	start, stop := "SELECT pg_backup_start('clone', true)", "SELECT labelfile FROM pg_backup_stop(false)"
	if s.Major < 15 {
		start, stop = "SELECT pg_start_backup('clone', true, false)", "SELECT labelfile FROM pg_stop_backup(false, false)"
	}
	conn, err := s.Connect(ctx, "postgres")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	// The temporary slot keeps the backup's WAL until it is copied.
	if _, err := conn.Exec(ctx, "SELECT pg_create_physical_replication_slot(('backup_' || pg_backend_pid())::name, true, true); "+start); err != nil {
		return err
	}
	if err := copyData(s.home, to, "."); err != nil {
		return err
	}
	var label string
	if err := conn.QueryRow(ctx, stop).Scan(&label); err != nil {
		return err
	}
	return errors.Join(copyData(s.home, to, "pg_wal"), to.write("backup_label", []byte(label)))
}

func copyData(from, to *home, root string) error {
	return fs.WalkDir(os.DirFS(from.data()), root, func(name string, entry fs.DirEntry, err error) error {
		switch parent := filepath.Dir(name); {
		case err != nil:
		case strings.HasPrefix(name, "postmaster."), parent == "pg_replslot", parent == "pg_wal" && root != parent:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
			err = errors.Join(os.MkdirAll(to.data(name), 0o700), to.own(to.data(name)))
		default:
			var content []byte
			if content, err = os.ReadFile(from.data(name)); err == nil {
				err = to.write(name, content)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // A running server deletes files; recovery expects that.
		}
		return err
	})
}
