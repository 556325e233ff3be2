package keys

import (
	"fmt"
	"os"
)

// Scratch is a temporary file. It is made at the first write and has no name,
// so nothing is left of it however the process ends.
type Scratch struct {
	Dir  string // empty for the system's
	file *os.File
	size int64
}

// Append writes data at the end and says where.
func (s *Scratch) Append(data []byte) (offset int64, err error) {
	offset = s.size
	_, err = s.WriteAt(data, offset)
	return offset, err
}

// WriteAt writes data at any place.
func (s *Scratch) WriteAt(data []byte, offset int64) (n int, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.Dir, "walrock-"); err == nil {
			err = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		n, err = s.file.WriteAt(data, offset)
	}
	if err != nil {
		return n, fmt.Errorf("cannot write a temporary file: %w", err)
	}
	s.size = max(s.size, offset+int64(n))
	return n, nil
}

// ReadAt fills data with what was written at offset. It may run beside a write.
func (s *Scratch) ReadAt(data []byte, offset int64) (int, error) { return s.file.ReadAt(data, offset) }

// Clear gives the disk space back. The Scratch can be used again.
func (s *Scratch) Clear() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
	s.file, s.size = nil, 0
}
