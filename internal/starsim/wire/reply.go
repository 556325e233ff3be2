package wire

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"

	"github.com/go-mysql-org/go-mysql/mysql"

	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/frontend"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/value"
)

const nullCell = 0xfb

// wireTypes leaves out the kinds that travel as VAR_STRING.
var wireTypes = map[value.Kind]byte{
	value.Boolean: mysql.MYSQL_TYPE_TINY, value.TinyInt: mysql.MYSQL_TYPE_TINY, value.SmallInt: mysql.MYSQL_TYPE_SHORT,
	value.Int: mysql.MYSQL_TYPE_LONG, value.BigInt: mysql.MYSQL_TYPE_LONGLONG, value.LargeInt: mysql.MYSQL_TYPE_STRING,
	value.Decimal: mysql.MYSQL_TYPE_NEWDECIMAL, value.Float: mysql.MYSQL_TYPE_FLOAT, value.Double: mysql.MYSQL_TYPE_DOUBLE,
	value.Date: mysql.MYSQL_TYPE_DATE, value.DateTime: mysql.MYSQL_TYPE_DATETIME, value.Char: mysql.MYSQL_TYPE_STRING,
	value.Binary: mysql.MYSQL_TYPE_BLOB, value.JSON: mysql.MYSQL_TYPE_STRING,
}

// start begins a packet, with room for its header.
func (c *conn) start(payload ...byte) []byte {
	return append(append(c.scratch[:0], 0, 0, 0, 0), payload...)
}

func (c *conn) send(p []byte) error {
	c.scratch = p
	return c.packets.WritePacket(p)
}

func status(more bool) uint16 {
	if more {
		return mysql.SERVER_MORE_RESULTS_EXISTS
	}
	return 0
}

func appendText(p []byte, s string) []byte {
	return append(mysql.AppendLengthEncodedInteger(p, uint64(len(s))), s...)
}

// refuse sends an error. It returns one only if the connection must end.
func (c *conn) refuse(err error) error {
	if errors.Is(err, frontend.ErrHangUp) {
		return err
	}
	refusal, worded := errors.AsType[*sqlerr.Error](err)
	if !worded {
		refusal = sqlerr.Plain("%s", err)
	}
	return c.send(append(binary.LittleEndian.AppendUint16(c.start(mysql.ERR_HEADER), refusal.Code), "#"+refusal.State+refusal.Text...))
}

func (c *conn) ok(result frontend.Result, more bool) error {
	p := append(mysql.AppendLengthEncodedInteger(c.start(mysql.OK_HEADER), uint64(result.Affected)), 0)
	if p = append(binary.LittleEndian.AppendUint16(p, status(more)), 0, 0); result.Info != "" {
		p = appendText(p, result.Info)
	}
	return c.send(p)
}

func (c *conn) eof(more bool) error {
	return c.send(binary.LittleEndian.AppendUint16(c.start(mysql.EOF_HEADER, 0, 0), status(more)))
}

// answer streams a result. It holds back the columns until there is a row, so that a query that
// fails at once gets a plain error.
func (c *conn) answer(ctx context.Context, result frontend.Result, more bool) error {
	if result.Columns == nil {
		return c.ok(result, more)
	}
	described := false
	describe := func() error {
		if described {
			return nil
		}
		described = true
		return c.describe(result.Columns)
	}
	err := result.Rows(ctx, func(row []value.Cell) error {
		if err := describe(); err != nil {
			return err
		}
		p := c.start()
		for _, cell := range row {
			if cell.Valid {
				p = appendText(p, cell.Text)
			} else {
				p = append(p, nullCell)
			}
		}
		return c.send(p)
	})
	if err != nil {
		return err
	}
	return errors.Join(describe(), c.eof(more))
}

func (c *conn) describe(columns []engine.Column) error {
	err := c.send(mysql.AppendLengthEncodedInteger(c.start(), uint64(len(columns))))
	for _, column := range columns {
		t := column.Type
		field := mysql.Field{
			Name: []byte(column.Name), OrgName: []byte(column.Name), Charset: utf8Charset, Decimal: uint8(t.Scale),
			Type: cmp.Or(wireTypes[t.Kind], mysql.MYSQL_TYPE_VAR_STRING), ColumnLength: uint32(cmp.Or(t.Length, t.Digits(), 255)),
		}
		if t.Kind == value.Boolean {
			field.ColumnLength = 1
		}
		err = errors.Join(err, c.send(c.start(field.Dump()...)))
	}
	return errors.Join(err, c.eof(false))
}
