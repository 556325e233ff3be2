package wire

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"net"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/packet"

	"walrock/internal/starsim/frontend"
)

const (
	capabilities = mysql.CLIENT_LONG_FLAG | mysql.CLIENT_CONNECT_WITH_DB | mysql.CLIENT_PROTOCOL_41 | mysql.CLIENT_SECURE_CONNECTION |
		mysql.CLIENT_PLUGIN_AUTH | mysql.CLIENT_CONNECT_ATTRS | mysql.CLIENT_PLUGIN_AUTH_LENENC_CLIENT_DATA
	utf8Charset  = 33
	responseHead = 32 // flags, packet size, charset and padding
	maxPacket    = 32 << 20
	bufferSize   = 64 << 10
)

var errBadResponse = errors.New("malformed handshake response")

// response is the client's answer to the greeting.
type response struct {
	user, database, plugin string
	proof                  []byte
}

func (c *conn) login(socket net.Conn) error {
	salt := []byte(rand.Text()[:20])
	c.packets.MaxAllowedPacket = maxPacket
	raw, err := c.exchange(c.greeting(salt))
	if err == nil && len(raw) == responseHead && c.TLS != nil {
		socket = tls.Server(socket, c.TLS)
		c.useSocket(socket)
		raw, err = c.packets.ReadPacket()
	} else {
		c.useSocket(socket)
	}
	if err != nil {
		return err
	}
	r, err := parseResponse(raw)
	if err == nil && r.plugin != "" && r.plugin != mysql.AUTH_NATIVE_PASSWORD {
		r.proof, err = c.exchange(append(append(c.start(mysql.EOF_HEADER), mysql.AUTH_NATIVE_PASSWORD+"\x00"...), append(salt, 0)...))
	}
	if err != nil {
		return err
	}
	knows := func(password string) bool {
		return bytes.Equal(r.proof, mysql.CalcNativePassword(bytes.Clone(salt), []byte(password)))
	}
	c.user = r.user
	if c.session, err = frontend.Login(c.Cluster, r.user, knows, r.database); err != nil {
		return errors.Join(err, c.refuse(err), c.packets.Flush())
	}
	return errors.Join(c.ok(frontend.Result{}, false), c.packets.Flush())
}

// useSocket turns buffering on, once it is settled whether TLS is in use.
func (c *conn) useSocket(socket net.Conn) {
	sequence := c.packets.Sequence
	c.packets = packet.NewConn(socket)
	c.packets.Sequence, c.packets.MaxAllowedPacket = sequence, maxPacket
	c.packets.EnableWriteBuffering(bufferSize)
}

func (c *conn) exchange(request []byte) ([]byte, error) {
	if err := errors.Join(c.send(request), c.packets.Flush()); err != nil {
		return nil, err
	}
	return c.packets.ReadPacket()
}

func (c *conn) greeting(salt []byte) []byte {
	flags := capabilities
	if c.TLS != nil {
		flags |= mysql.CLIENT_SSL
	}
	p := append(c.start(mysql.ClassicProtocolVersion), frontend.ProtocolVersion+"\x00"...)
	p = binary.LittleEndian.AppendUint32(p, 1) // the connection's id
	p = append(append(p, salt[:8]...), 0)
	p = binary.LittleEndian.AppendUint16(p, uint16(flags))
	p = append(p, utf8Charset, 0, 0)
	p = binary.LittleEndian.AppendUint16(p, uint16(flags>>16))
	p = append(append(p, byte(len(salt)+1)), make([]byte, 10)...)
	return append(append(p, salt[8:]...), "\x00"+mysql.AUTH_NATIVE_PASSWORD+"\x00"...)
}

func parseResponse(raw []byte) (r response, err error) {
	if len(raw) <= responseHead {
		return r, errBadResponse
	}
	flags, rest := binary.LittleEndian.Uint32(raw), raw[responseHead:]
	terminated := func() string {
		var text []byte
		text, rest, _ = bytes.Cut(rest, []byte{0})
		return string(text)
	}
	r.user = terminated()
	proof, _, size, err := mysql.LengthEncodedString(rest)
	if err != nil {
		return r, errBadResponse
	}
	r.proof, rest = proof, rest[size:]
	if flags&mysql.CLIENT_CONNECT_WITH_DB != 0 {
		r.database = terminated()
	}
	if flags&mysql.CLIENT_PLUGIN_AUTH != 0 {
		r.plugin = terminated()
	}
	return r, nil
}
