package starsim_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"walrock/internal/starsim"
)

// notSimulated lists, by line, the recorded exchanges that get another answer here. Neither
// walrock nor Flink sends any of them. A line that starts to match must leave the list.
var notSimulated = map[string]map[string][]int{
	"starrocks-fe-sql.jsonl": {
		"details of nodes and of the configuration, for an administrator":                     {56, 57, 58, 59, 60},
		"accepting an overlong value, as the recording's back end did because it checks none": {95},
		"prepared SELECT":                                   {103, 104, 105},
		"information_schema.be_tablets and loads":           {369, 370},
		"the generated name of a column with a nested CAST": {372},
		"MAP values": {373},
		"the wording of a cast that an array does not allow": {380, 381},
		"materialized views":                  {566, 578, 581, 583, 587, 588, 597},
		"the nullability of a view's columns": {582},
	},
	"starrocks-fe-http.jsonl": {
		"the moment between a back end's failed commit and its rollback": {148},
		"a follower's redirect to the leader":                            {288, 289, 290},
	},
}

// record is one line of a recording of StarRocks 3.5's front end. testdata/README.md has the format.
type record struct {
	User     *string
	Password *string
	Mock     string
	Until    string

	SQL         *string
	SQLRepeat   []any `json:"sql_repeat"`
	Args        []any
	Conn        string
	Connect     *connectOptions
	Handshake   *handshake
	View        string `json:"information_schema"`
	DriverError string `json:"driver_error"`
	Results     []answer
	answer

	Request        string
	HTTP           string
	RequestHeaders map[string]any `json:"request_headers"`
	RequestBody    string         `json:"request_body"`
	Status         int
	Headers        map[string]string
	Body           string
	Closed         bool

	BE, Label, DB, Table string
	Code, Message        string
	JobStatus            string `json:"job_status"`
	fields               map[string]any
}

// replay is the state that a recording builds up.
type replay struct {
	*rig
	passwords map[string]string
	conns     map[string]querier
	loads     map[string]*openLoad
}

func readLines(t *testing.T, name string) []string {
	raw, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return strings.Split(strings.TrimSpace(string(raw)), "\n")
}

func TestRecordedFrontEnd(t *testing.T) {
	for name, kinds := range notSimulated {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := &replay{start(t, starsim.Options{}), map[string]string{}, map[string]querier{}, map[string]*openLoad{}}
			p.HoldJobs(true)
			excused := slices.Concat(slices.Collect(maps.Values(kinds))...)
			lines := readLines(t, name)
			for i, line := range lines {
				switch err := p.play(parseRecord(t, line), slices.Contains(excused, i+1)); {
				case err != nil && !slices.Contains(excused, i+1):
					t.Errorf("line %d: %.600s\n%.200s", i+1, err, line)
				case err == nil && slices.Contains(excused, i+1):
					t.Errorf("line %d is simulated: take it off the list", i+1)
				}
			}
			t.Logf("%d of %d exchanges match. Not simulated: %s", len(lines)-len(excused), len(lines), strings.Join(slices.Sorted(maps.Keys(kinds)), "; "))
		})
	}
}

func parseRecord(t *testing.T, line string) record {
	var r record
	must(t, json.Unmarshal([]byte(line), &r.fields))
	if r.fields["be"] != nil { // there, columns is a header
		line = strings.Replace(line, `"columns":`, `"ignored":`, 1)
	}
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	must(t, decoder.Decode(&r))
	return r
}

var createUser = regexp.MustCompile(`^CREATE USER (\w+) IDENTIFIED BY '(.*)'`)

func (p *replay) play(r record, excused bool) error {
	if r.SQL != nil {
		if m := createUser.FindStringSubmatch(*r.SQL); m != nil {
			p.passwords[m[1]] = m[2]
		}
	}
	var play func(record) error
	switch {
	case r.Request != "":
		play = p.request
	case r.BE != "":
		play = p.backendCall
	case r.Handshake != nil:
		play = p.handshake
	case r.Connect != nil:
		play = p.connect
	case r.View != "":
		play = p.catalogView
	default:
		play = p.statement
	}
	if waits := r.Until != "" || strings.Contains(r.Body, "timeout by txn manager"); waits && !excused {
		p.HoldJobs(false)
		defer p.HoldJobs(true)
		eventually(p.t, "the answer "+r.Until+r.Body, func() bool { return play(r) == nil })
		return nil
	}
	return play(r)
}

func (p *replay) password(r record) string {
	if r.Password != nil {
		return *r.Password
	}
	return p.passwords[*r.User]
}

// expand writes out ["x", 3] as xxx, and [head, piece, count, tail] likewise.
func expand(parts []any) string {
	text := ""
	for i, part := range parts {
		if count, isCount := part.(json.Number); isCount {
			n, _ := count.Int64()
			text += strings.Repeat(parts[i-1].(string), int(n)-1)
		} else {
			text += part.(string)
		}
	}
	return text
}
