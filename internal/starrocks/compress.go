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

// withCompressed calls use with the body as it is to be sent, which is valid only during the call.
func (codec Compression) withCompressed(body [][]byte, use func([][]byte) error) error {
	pool := encoders[codec]
	if pool == nil {
		return use(body)
	}
	c, _ := pool.Get().(*compressor)
	defer pool.Put(c)
	c.output.Reset()
	c.Reset(&c.output)
	var err error
	for i := 0; i < len(body) && err == nil; i++ {
		_, err = c.Write(body[i])
	}
	if err == nil {
		err = c.Close()
	}
	if err != nil {
		return withOutcome(err, Refused)
	}
	return use([][]byte{c.output.Bytes()})
}
