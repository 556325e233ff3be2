package postgres

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jackc/pgx/v5/pgproto3"

	"walrock/internal/change"
)

// reader decodes all that it is handed, as a lane would.
type reader struct{ rows []change.Row }

func (*reader) Begin(change.Transaction) error   { return nil }
func (*reader) Commit(change.LSN) error          { return nil }
func (*reader) Keepalive(change.LSN, bool) error { return nil }

func (r *reader) Change(op change.Op, relation *change.Relation, tuples []byte) error {
	if op == change.Truncate {
		return nil
	}
	before, after, err := SplitChange(op, tuples)
	for _, tuple := range [][]byte{before, after} {
		if tuple != nil && err == nil {
			row := make(change.Row, len(relation.Columns))
			err = DecodeTuple(tuple, inOrder(len(row)), row)
			r.rows = append(r.rows, row)
		}
	}
	return err
}

func inOrder(n int) (slots []int) {
	for i := range n {
		slots = append(slots, i)
	}
	return slots
}

func framed(messages ...string) (stream []byte) {
	for _, m := range messages {
		stream = binary.BigEndian.AppendUint32(append(stream, 'd'), uint32(4+25+len(m)))
		stream = append(append(append(stream, 'w'), make([]byte, 24)...), m...)
	}
	return stream
}

const (
	relationMessage = "R\x00\x00\x00\x07public\x00t\x00d\x00\x03" +
		"\x01id\x00\x00\x00\x00\x17\xff\xff\xff\xff" + "\x00a\x00\x00\x00\x00\x19\xff\xff\xff\xff" + "\x00b\x00\x00\x00\x00\x19\xff\xff\xff\xff"
	updateMessage = "U\x00\x00\x00\x07" + "K\x00\x03t\x00\x00\x00\x011nn" + "N\x00\x03t\x00\x00\x00\x012t\x00\x00\x00\x00u"
)

func TestAnUpdateKeepsNullEmptyAndUnchangedApart(t *testing.T) {
	r := &reader{}
	if err := (&Stream{inbox: inbox{buffer: framed(relationMessage, updateMessage)}}).Dispatch(r); err != nil {
		t.Fatal(err)
	}
	before, after := r.rows[0], r.rows[1]
	if string(before[0]) != "1" || before[1] != nil || string(after[0]) != "2" || after[1] == nil || len(after[1]) != 0 || !change.IsUnchanged(after[2]) {
		t.Errorf("got %q", r.rows)
	}
}

func TestEveryShortenedMessageIsRefused(t *testing.T) {
	for end := 1; end < len(updateMessage); end++ {
		if err := (&Stream{inbox: inbox{buffer: framed(relationMessage, updateMessage[:end])}}).Dispatch(&reader{}); !errors.Is(err, ErrMalformed) {
			t.Errorf("the first %d bytes gave %v", end, err)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(framed("B"+strings.Repeat("\x01", 20), relationMessage, updateMessage, "T\x00\x00\x00\x01\x00\x00\x00\x00\x07", "C"+strings.Repeat("\x01", 25)))
	f.Add([]byte("d\x00\x00\x00\x16k" + strings.Repeat("\x01", 17) + "E\x00\x00\x00\x0cC55006\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, s := &reader{}, &Stream{inbox: inbox{buffer: data}}
		_ = s.Dispatch(r) // most inputs are malformed
		for _, row := range r.rows {
			for _, value := range row {
				if !change.IsUnchanged(value) && !bytes.Contains(data, value) {
					t.Errorf("%q is not in the input", value)
				}
			}
		}
	})
}

func FuzzPiece(f *testing.F) {
	row := func(message string) string {
		encoded, _ := (&pgproto3.DataRow{Values: [][]byte{[]byte(message)}}).Encode(nil) // it is short
		return string(encoded)
	}
	const parsed, ready = "1\x00\x00\x00\x04", "Z\x00\x00\x00\x05I"
	f.Add([]byte(parsed + row(relationMessage) + row(updateMessage) + ready))
	f.Add([]byte(row("") + ready))
	f.Add([]byte(row(relationMessage) + "E\x00\x00\x00\x0cC57014\x00\x00" + ready))
	f.Fuzz(func(t *testing.T, answer []byte) {
		var piece bytes.Buffer
		copied := &answerCopy{out: bufio.NewWriter(&piece)}
		if copied.read(&inbox{}, iotest.OneByteReader(bytes.NewReader(beforeHugeMessage(answer)))) != nil {
			return
		}
		if !bytes.HasPrefix(answer, piece.Bytes()) || copied.bytes != int64(piece.Len()) || piece.Len() < len(ready)-1 {
			t.Errorf("the copy is %q, and counted as %d bytes", &piece, copied.bytes)
		}
		c := &shortcut{inbox: inbox{buffer: piece.Bytes()}}
		if err := c.dispatch(&decoder{}, &reader{}); err == nil && c.inbox.next != piece.Len() {
			t.Errorf("%d of %d bytes were handed out", c.inbox.next, piece.Len())
		}
	})
}

func FuzzCopyLine(f *testing.F) {
	f.Add("plain", "tab\there \\N \\ \r\n\b\f\v", false)
	f.Add(`\N`, "", true)
	escape := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\b", `\b`, "\f", `\f`, "\v", `\v`)
	f.Fuzz(func(t *testing.T, a, b string, null bool) {
		want, last := change.Row{[]byte(a), []byte(b), []byte{}}, ""
		if null {
			want[2], last = nil, `\N`
		}
		got := make(change.Row, 3)
		err := decodeCopyLine([]byte(escape.Replace(a)+"\t"+escape.Replace(b)+"\t"+last+"\n"), inOrder(3), got)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
		if err := decodeCopyLine([]byte(a+"\n"), inOrder(3), got); (err == nil) != (strings.Count(a, "\t") == 2) {
			t.Errorf("%q as a line of three fields gave %v", a, err)
		}
	})
}

func TestAMomentSeesOnlyEndedTransactions(t *testing.T) {
	const epoch = 1 << 32
	m := Moment{xmax: epoch + 5, running: []uint64{epoch - 2, epoch + 3}}
	for xid, want := range map[uint32]bool{epoch - 3: true, epoch - 2: false, 3: false, 4: true, 5: false, 6: false} {
		if m.Sees(xid) != want {
			t.Errorf("Sees(%d) = %t", xid, !want)
		}
	}
}

func TestTheFlushLedgerCoversOnlyOurOwnCommits(t *testing.T) {
	l := &flushLedger{durable: Moment{xmax: 10, running: []uint64{8}}, nudges: []uint64{10}}
	for name, c := range map[string]struct {
		moment Moment
		want   bool
	}{
		"nothing new":        {Moment{xmax: 10, running: []uint64{8}}, true},
		"our nudge":          {Moment{xmax: 11, running: []uint64{8}}, true},
		"another's commit":   {Moment{xmax: 12, running: []uint64{8}}, false},
		"an old one commits": {Moment{xmax: 10}, false},
	} {
		if l.covers(c.moment) != c.want {
			t.Errorf("%s: covered is %t", name, !c.want)
		}
	}
}

func TestSynchronousStandbyNamesThatEnrolUs(t *testing.T) {
	for names, want := range map[string]bool{"": false, "*": true, "ANY 1 (a, *)": true, `FIRST 2 ("WalRock",b)`: true, "walrock2, a": false} {
		if got := len(Settings{WALLevel: "logical", SynchronousStandbys: names}.Problems()) > 0; got != want {
			t.Errorf("%q: refused is %t", names, got)
		}
	}
}
