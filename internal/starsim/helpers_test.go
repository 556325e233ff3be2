package starsim_test

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"walrock/internal/starsim"
)

const (
	patience   = 20 * time.Second
	oneReplica = ` PROPERTIES ("replication_num" = "1")`
)

// rig is a simulator with a connection as root.
type rig struct {
	*starsim.Simulator
	t  testing.TB
	db *sql.DB
}

func start(t testing.TB, options starsim.Options) *rig {
	t.Helper()
	sim, err := starsim.Start(options)
	must(t, err)
	t.Cleanup(sim.Close)
	r := &rig{Simulator: sim, t: t}
	r.db = r.open("root", "", "?interpolateParams=true")
	return r
}

// startWith also creates d.t, with the key id and the given other columns.
func startWith(t testing.TB, options starsim.Options, columns string) *rig {
	t.Helper()
	r := start(t, options)
	r.exec("CREATE DATABASE d")
	r.create("t", columns)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) open(user, password, tail string) *sql.DB {
	db, err := sql.Open("mysql", fmt.Sprintf("%s:%s@tcp(%s)/%s", user, password, r.QueryAddr(), tail))
	must(r.t, err)
	r.t.Cleanup(func() { db.Close() })
	return db
}

func (r *rig) exec(statement string) {
	r.t.Helper()
	_, err := r.db.Exec(statement)
	must(r.t, err)
}

func (r *rig) create(table, columns string) {
	r.t.Helper()
	r.exec("CREATE TABLE d." + table + " (id BIGINT, " + columns + ") PRIMARY KEY (id) DISTRIBUTED BY HASH (id)" + oneReplica)
}

// resultSet is one answer. A NULL is a nil cell.
type resultSet struct {
	columns, types []string
	rows           [][]*string
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// query returns the answers that came before any error.
func query(q querier, statement string, args ...any) ([]resultSet, error) {
	rows, err := q.QueryContext(context.Background(), statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var sets []resultSet
	for more := true; more; more = rows.NextResultSet() {
		var set resultSet
		types, _ := rows.ColumnTypes()
		for _, column := range types {
			set.columns, set.types = append(set.columns, column.Name()), append(set.types, column.DatabaseTypeName())
		}
		for rows.Next() {
			row, targets := make([]*string, len(types)), make([]any, len(types))
			for i := range row {
				targets[i] = &row[i]
			}
			if err := rows.Scan(targets...); err != nil {
				return nil, err
			}
			set.rows = append(set.rows, row)
		}
		sets = append(sets, set)
	}
	return sets, rows.Err()
}

func show(cell *string) string {
	if cell == nil {
		return "NULL"
	}
	return *cell
}

func flatten(rows [][]*string) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, show(cell))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "; ")
}

// rows returns an answer as "a|b; c|d", or the text of its error.
func (r *rig) rows(statement string) string {
	sets, err := query(r.db, statement)
	if err != nil {
		return err.Error()
	}
	return flatten(sets[0].rows)
}

func (r *rig) want(statement, want string) {
	r.t.Helper()
	if got := r.rows(statement); got != want {
		r.t.Errorf("%s\n got %s\nwant %s", statement, got, want)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// exchange is a request written byte for byte, on a connection of its own.
type exchange struct {
	conn   net.Conn
	reader *bufio.Reader
}

type response struct {
	status int
	header http.Header
	closed bool
	body   string
}

// sendHead sends the request line and the headers, given as name, value, name, value.
func sendHead(t testing.TB, addr, line string, headers ...string) *exchange {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(patience)))
	head := line + "\r\nHost: " + addr + "\r\n"
	for i := 0; i < len(headers); i += 2 {
		head += headers[i] + ": " + headers[i+1] + "\r\n"
	}
	_, err = io.WriteString(conn, head+"\r\n")
	must(t, err)
	return &exchange{conn, bufio.NewReader(conn)}
}

func (e *exchange) read() (response, error) {
	reply, err := http.ReadResponse(e.reader, nil)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	return response{reply.StatusCode, reply.Header, reply.Close, string(body)}, err
}

func (e *exchange) sendBody(body string) (response, error) {
	if _, err := io.WriteString(e.conn, body); err != nil {
		return response{}, err
	}
	return e.read()
}

// finish sends the body only if the server asks for it.
func (e *exchange) finish(body string) (response, error) {
	reply, err := e.read()
	if err != nil || reply.status != http.StatusContinue {
		return reply, err
	}
	return e.sendBody(body)
}

// loadReply holds the fields of every shape of reply that tests look at.
type loadReply struct {
	Status, ExistingJobStatus, Message, ErrorURL string
	State                                        string `json:"state"`
	NumberLoadedRows, NumberFilteredRows         int
}

func decode(t testing.TB, r response, err error) loadReply {
	t.Helper()
	if err != nil {
		return loadReply{Status: "no reply"}
	}
	var reply loadReply
	must(t, json.Unmarshal([]byte(r.body), &reply))
	return reply
}

// startLoad sends the back end the head of a strict JSON load into d.t. Further headers override.
func (r *rig) startLoad(label string, size int, headers ...string) *exchange {
	r.t.Helper()
	all := map[string]string{"Authorization": basic("root", ""), "Expect": "100-continue", "Content-Length": fmt.Sprint(size),
		"label": label, "format": "json", "strip_outer_array": "true", "strict_mode": "true"}
	for i := 0; i < len(headers); i += 2 {
		all[headers[i]] = headers[i+1]
	}
	headers = nil
	for name, value := range all {
		headers = append(headers, name, value)
	}
	return sendHead(r.t, r.BEAddr(), "PUT /api/"+cmp.Or(all["db"], "d")+"/"+cmp.Or(all["table"], "t")+"/_stream_load HTTP/1.1", headers...)
}

func (r *rig) load(label, body string, headers ...string) loadReply {
	r.t.Helper()
	e := r.startLoad(label, len(body), headers...)
	defer e.conn.Close()
	reply, err := e.finish(body)
	return decode(r.t, reply, err)
}

// wantLoad checks how a load's status, the state of a clashing label and the message begin.
func (r *rig) wantLoad(want, label, body string, headers ...string) {
	r.t.Helper()
	reply := r.load(label, body, headers...)
	if got := reply.Status + " " + reply.ExistingJobStatus + reply.Message; !strings.HasPrefix(got, want) {
		r.t.Errorf("load %s of %.80s: got %q, want %q", label, body, got, want)
	}
}

func (r *rig) state(label string) string {
	r.t.Helper()
	reply, err := sendHead(r.t, r.HTTPAddr(), "GET /api/d/get_load_state?label="+label+" HTTP/1.1", "Authorization", basic("root", "")).read()
	return decode(r.t, reply, err).State
}
