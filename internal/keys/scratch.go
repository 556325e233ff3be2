package keys

import (
	"fmt"
	"os"
)

// Scratch is a temporary file that is written at its end. It is made at the first
// write and has no name, so nothing is left of it however the process ends.
type Scratch struct {
	Dir  string // empty for the system's
	file *os.File
	size int64
}

// Append writes data and says where.
func (s *Scratch) Append(data []byte) (offset int64, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.Dir, "walrock-"); err == nil {
			err = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		_, err = s.file.WriteAt(data, s.size)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot write a temporary file: %w", err)
	}
	offset = s.size
	s.size += int64(len(data))
	return offset, nil
}

// ReadAt fills data with what was written at offset. It may run beside Append.
func (s *Scratch) ReadAt(data []byte, offset int64) (int, error) { return s.file.ReadAt(data, offset) }

// Clear gives the disk space back. The Scratch can be used again.
func (s *Scratch) Clear() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
	s.file, s.size = nil, 0
}
