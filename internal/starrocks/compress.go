package starrocks

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Compression is a codec for the bodies of loads, by StarRocks' name for it.
type Compression string

// The codecs. The empty Compression is none.
const (
	NoCompression Compression = "none"
	LZ4Frame      Compression = "lz4_frame"
	Zstd          Compression = "zstd"
	Gzip          Compression = "gzip"
)

type encoder interface {
	io.WriteCloser
	Reset(io.Writer)
}

// A compressor is an encoder with its output, both worth keeping between loads.
type compressor struct {
	encoder
	output bytes.Buffer
}

// encoders are set for speed, and start no goroutine that could outlive a load.
// Their options are constants, so making one cannot fail.
var encoders = map[Compression]*sync.Pool{
	LZ4Frame: {New: func() any {
		w := lz4.NewWriter(nil)
		_ = w.Apply(lz4.BlockSizeOption(lz4.Block256Kb))
		return &compressor{encoder: w}
	}},
	Zstd: {New: func() any {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
		return &compressor{encoder: w}
	}},
	Gzip: {New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
		return &compressor{encoder: w}
	}},
}

// compress returns the body as it is to be sent, which is valid until the first call of free.
func (codec Compression) compress(body [][]byte) (pieces [][]byte, free func(), err error) {
	pool := encoders[codec]
	if pool == nil {
		return body, func() {}, nil
	}
	c, _ := pool.Get().(*compressor)
	c.output.Reset()
	c.Reset(&c.output)
	for i := 0; i < len(body) && err == nil; i++ {
		_, err = c.Write(body[i])
	}
	if err == nil {
		err = c.Close()
	}
	return [][]byte{c.output.Bytes()}, sync.OnceFunc(func() { pool.Put(c) }), err
}
