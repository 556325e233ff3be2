package lane

import "walrock/internal/change"

// Place is where a change is in its batch.
type Place struct{ piece, offset uint32 }

// At returns the change at a place. Its bytes are valid until the batch ends.
func (b *Batch) At(place Place) (op change.Op, tuples []byte) {
	record := b.pieces[place.piece].data[place.offset:]
	h := readHeader(record)
	return h.kind().op(), record[headerSize:h.size()]
}

// Run steps through changes that follow one another with the same transaction, op and Relation.
type Run struct {
	Transaction change.Transaction
	Op          change.Op
	Relation    *change.Relation

	data []byte // its piece
	kind kind
	next Place
}

// More reports whether Next has a change to give.
func (r *Run) More() bool {
	return int(r.next.offset) < len(r.data) && readHeader(r.data[r.next.offset:]).kind() == r.kind
}

// Next gives a change's place and its tuples.
func (r *Run) Next() (Place, []byte) {
	place, record := r.next, r.data[r.next.offset:]
	size := readHeader(record).size()
	r.next.offset += uint32(size)
	return place, record[headerSize:size]
}

// Runs visits the runs in order, until visit fails. A Run is valid only during the call, and need not be read to its end.
func (b *Batch) Runs(visit func(*Run) error) error {
	r := &Run{Transaction: b.first}
	for i, p := range b.pieces {
		for r.data, r.next = p.data, (Place{piece: uint32(i)}); int(r.next.offset) < len(p.data); {
			if r.kind = readHeader(p.data[r.next.offset:]).kind(); r.kind.op() == opBegin {
				_, payload := r.Next()
				r.Transaction = readBegin(payload)
				continue
			}
			r.Op, r.Relation = r.kind.op(), p.relations[r.kind.relation()]
			if err := visit(r); err != nil {
				return err
			}
			r.skip()
		}
	}
	return nil
}

func (r *Run) skip() {
	at := int(r.next.offset)
	for at < len(r.data) {
		h := readHeader(r.data[at:])
		if h.kind() != r.kind {
			break
		}
		at += h.size()
	}
	r.next.offset = uint32(at)
}
