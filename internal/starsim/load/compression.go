package load

import (
	"bytes"
	"cmp"
	"compress/bzip2"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"walrock/internal/starsim/sqlerr"
)

const maxDecompressed = 1 << 30

var codecs = map[string]func(io.Reader) (io.Reader, error){
	"gzip":      func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"bzip2":     func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil },
	"zstd":      func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	"lz4_frame": func(r io.Reader) (io.Reader, error) { return lz4.NewReader(r), nil },
	"lz4":       func(io.Reader) (io.Reader, error) { return nil, sqlerr.NotSimulated("lz4 without frames") },
}

func compressionOf(h http.Header) string {
	return strings.ToLower(cmp.Or(h.Get("compression"), h.Get("Content-Encoding")))
}

func decompress(codec string, raw []byte) ([]byte, error) {
	if codecs[codec] == nil {
		return raw, nil
	}
	var text bytes.Buffer
	r, err := codecs[codec](bytes.NewReader(raw))
	if err == nil {
		_, err = text.ReadFrom(io.LimitReader(r, maxDecompressed+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("Failed to decompress the body as %s: %w", codec, err)
	case text.Len() > maxDecompressed:
		return nil, sqlerr.NotSimulated("a body that decompresses to more than 1 GiB")
	}
	return text.Bytes(), nil
}
