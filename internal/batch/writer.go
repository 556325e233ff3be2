package batch

import (
	"errors"
	"sync"

	"walrock/internal/change"
	"walrock/internal/keys"
	"walrock/internal/mapping"
	"walrock/internal/state"
)

// A body is made of pieces, so that it never has to be moved to grow.
const (
	pieceSize  = 256 << 10
	pieceSlack = 16 << 10 // a piece is closed once it has less room than this
)

var piecePool = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// Body is the JSON array of one load.
type Body struct {
	Pieces [][]byte
	Rows   int
	Size   int64
}

// Free gives the memory back. The pieces must not be used again.
func (b *Body) Free() {
	for _, piece := range b.Pieces {
		if cap(piece) == pieceSize {
			piecePool.Put((*[pieceSize]byte)(piece[:pieceSize]))
		}
	}
	clear(b.Pieces) // a load may still refer to the list
	b.Pieces = nil
}

// ErrTooManyUnfit means that more rows do not fit than may be set aside.
var ErrTooManyUnfit = errors.New("too many rows do not fit")

// Writer gathers rows into bodies, and sets aside those that do not fit. Each key
// may be given only once. Only one goroutine may use it.
type Writer struct {
	// Limit is the size at which a body is shipped before Flush.
	Limit int64
	// Ship takes a body over. Final says that it comes from Flush.
	Ship func(body *Body, final bool) error
	// Touch, if set, hears of every key that is written or set aside.
	Touch func(key []byte) error
	// Known are the rows that are set aside already. It is only read.
	Known    map[string]state.Unfit
	MaxUnfit int

	// SetAside and Cleared are the changes to Known that hold once the bodies are loaded.
	SetAside map[string]state.Unfit
	Cleared  []string
	Rows     int64
	Altered  int64

	body  Body
	piece []byte
	// distinct, if set, makes sure that insert is given each key once.
	distinct *keys.Distinct
}

// open returns the piece at hand, ready for a row.
func (w *Writer) open() []byte {
	if w.piece == nil {
		w.openPiece()
	}
	return w.piece
}

// openPiece is kept apart so that open is inlined.
//
//go:noinline
func (w *Writer) openPiece() {
	if w.piece = piecePool.Get().(*[pieceSize]byte)[:0]; w.body.Rows == 0 {
		w.piece = append(w.piece, '[')
	}
}

// keep takes the piece with its new row.
func (w *Writer) keep(piece, key []byte) error {
	w.piece = append(piece, ',')
	w.body.Rows++
	w.Rows++
	w.clear(key)
	if len(piece) < pieceSize-pieceSlack {
		return nil
	}
	if w.closePiece(); w.body.Size < w.Limit {
		return nil
	}
	return w.ship(false)
}

func (w *Writer) closePiece() {
	w.body.Pieces = append(w.body.Pieces, w.piece)
	w.body.Size += int64(len(w.piece))
	w.piece = nil
}

func (w *Writer) ship(final bool) error {
	if len(w.piece) > 0 {
		w.closePiece()
	}
	body := w.body
	last := body.Pieces[len(body.Pieces)-1]
	last[len(last)-1] = ']' // for the last row's comma
	w.body, w.piece = Body{}, nil
	return w.Ship(&body, final)
}

// Flush ships the rest. A load of no rows would fail, so there is none.
func (w *Writer) Flush() error {
	if w.body.Rows == 0 {
		return nil
	}
	return w.ship(true)
}

func (w *Writer) clear(key []byte) {
	if len(w.Known) > 0 {
		if _, known := w.Known[string(key)]; known {
			w.Cleared = append(w.Cleared, string(key))
		}
	}
}

func (w *Writer) setAside(p *mapping.Program, key []byte, why *mapping.Unfit) error {
	if w.SetAside == nil {
		w.SetAside = map[string]state.Unfit{}
	}
	w.SetAside[string(key)] = state.Unfit{Source: p.Table.OID, Column: why.Column, Reason: why.Reason, Fix: why.Fix}
	if len(w.SetAside) > w.MaxUnfit {
		return errors.Join(ErrTooManyUnfit, why)
	}
	return nil
}

// Copy writes the program's row as one that was read from the source, if it passes the filter.
func (w *Writer) Copy(p *mapping.Program) error {
	p.Stamp(mapping.Inserted, 0)
	return w.insert(p)
}

// insert writes the program's row under its own key, which the sink is not known to have.
func (w *Writer) insert(p *mapping.Program) (err error) {
	opened := append(w.open(), '{')
	piece, keyEnd := p.AppendPlain(opened)
	plain := keyEnd > 0
	var bad *mapping.Unfit
	if !plain {
		if !p.Knows(p.RowInputs) { // a publication's row filter can make an insert of an update
			return ErrAgain
		}
		piece, bad = p.AppendKey(opened)
		keyEnd = len(piece)
	}
	switch key := piece[len(opened):keyEnd]; {
	case w.distinct != nil && !w.distinct.Add(key):
		return ErrAgain
	case !plain:
		_, err = w.upsert(p, piece, key, bad)
		return err
	case w.Touch != nil || p.Altered > 0:
		return w.finish(p, piece, key, nil)
	default:
		return w.keep(piece, key)
	}
}

// upsert completes the row that the piece has begun with its key, or sets it aside, unless the filter rejects it.
func (w *Writer) upsert(p *mapping.Program, piece, key []byte, badKey *mapping.Unfit) (passes bool, err error) {
	passes, bad := p.Passes()
	if !passes && bad == nil {
		w.clear(key)
		return false, nil
	}
	if bad == nil {
		bad = badKey
	}
	if bad == nil {
		piece, bad = p.AppendValues(piece)
	}
	return true, w.finish(p, piece, key, bad)
}

func (w *Writer) finish(p *mapping.Program, piece, key []byte, bad *mapping.Unfit) error {
	altered := p.Altered
	p.Altered = 0
	if w.Touch != nil {
		if err := w.Touch(key); err != nil {
			return err
		}
	}
	if bad != nil {
		return w.setAside(p, key, bad)
	}
	w.Altered += altered
	return w.keep(piece, key)
}

// Mark soft-deletes a row of the sink, and reports whether it needed that. If dry, it only reports.
func (w *Writer) Mark(p *mapping.Program, key []byte, selected change.Row, micros int64, dry bool) (needed bool, err error) {
	piece, needed, bad := p.AppendMarked(w.open(), key, selected, micros)
	if !needed || dry {
		return needed, nil
	}
	return true, w.finish(p, piece, key, bad)
}

// Delete removes a key from the sink.
func (w *Writer) Delete(p *mapping.Program, key []byte) error {
	if !mapping.KeyFits(key) { // the sink cannot have it
		w.clear(key)
		return nil
	}
	return w.finish(p, p.AppendDelete(w.open(), key), key, nil)
}
