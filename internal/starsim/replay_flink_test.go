package starsim_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"walrock/internal/starsim"
)

type flinkRecord struct {
	Kind, SQL, Method, Path, Body string
	Conn                          int
	Headers                       [][2]*string
	Tables                        map[string][][]*string
}

// TestRecordedFlink sends all that Flink CDC sent for the tutorial, under the tutorial's grants.
func TestRecordedFlink(t *testing.T) {
	r := start(t, starsim.Options{})
	r.exec(`CREATE DATABASE shop; CREATE USER flink_sink IDENTIFIED BY 'sink-secret';
		GRANT CREATE TABLE ON DATABASE shop TO USER flink_sink;
		GRANT SELECT, INSERT, UPDATE, DELETE, ALTER ON ALL TABLES IN DATABASE shop TO USER flink_sink`)
	conns, checked := map[int]querier{}, 0
	for _, line := range readLines(t, "flink-tutorial.jsonl") {
		var record flinkRecord
		must(t, json.Unmarshal([]byte(line), &record))
		switch record.Kind {
		case "connect":
			conn, err := r.open("flink_sink", "sink-secret", "").Conn(context.Background())
			must(t, err)
			defer conn.Close()
			conns[record.Conn] = conn
		case "sql":
			sets, err := query(conns[record.Conn], record.SQL)
			must(t, err)
			if len(sets[0].columns) > 0 && len(sets[0].rows) != 1 {
				t.Errorf("%s: got %d rows, want 1", record.SQL, len(sets[0].rows))
			}
		case "http":
			reply := r.sendAsFlink(r.HTTPAddr(), record)
			if probe := !strings.Contains(line, `"label"`); probe && !strings.HasSuffix(reply.Message, "No database selected.") || !probe && reply.Status != "OK" {
				t.Errorf("%s: %+v", record.Path, reply)
			}
		case "result":
			for table, rows := range record.Tables {
				r.want("SELECT * FROM "+table+" ORDER BY 1", flatten(rows))
				checked++
			}
		}
	}
	if checked != 2 {
		t.Errorf("compared %d tables, want 2", checked)
	}
}

func (r *rig) sendAsFlink(addr string, record flinkRecord) loadReply {
	var headers []string
	for _, header := range record.Headers {
		if header[1] == nil {
			headers = append(headers, *header[0], basic("flink_sink", "sink-secret"))
		} else if *header[0] != "Host" {
			headers = append(headers, *header[0], *header[1])
		}
	}
	got, err := sendHead(r.t, addr, record.Method+" "+record.Path+" HTTP/1.1", headers...).finish(record.Body)
	if got.status != http.StatusTemporaryRedirect {
		return decode(r.t, got, err)
	}
	location, err := url.Parse(got.header.Get("Location"))
	must(r.t, err)
	record.Path = location.Path
	return r.sendAsFlink(location.Host, record)
}
