package starsim_test

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

var transactionID = regexp.MustCompile(`(TxnId": |ransaction )\d+`)

func (p *replay) request(r record) error {
	headers := []string{"Content-Length", fmt.Sprint(len(r.RequestBody))}
	if r.User != nil {
		headers = append(headers, "Authorization", basic(*r.User, p.password(r)))
	}
	for name, value := range r.RequestHeaders {
		if parts, repeated := value.([]any); repeated {
			value = expand(parts)
		}
		headers = append(headers, name, value.(string))
	}
	e := sendHead(p.t, p.HTTPAddr(), r.Request+" HTTP/"+cmp.Or(r.HTTP, "1.1"), headers...)
	body := r.RequestBody
	if r.RequestHeaders["Expect"] != nil {
		body = ""
	}
	got, err := e.sendBody(body)
	if err != nil {
		return err
	}
	if r.Request == "POST /api/transaction/begin" && got.status == http.StatusTemporaryRedirect {
		p.loads[r.RequestHeaders["label"].(string)+" by "+*r.User] = &openLoad{}
	}
	if r.Closed && !got.closed {
		return errors.New("the connection stays open")
	}
	describe := func(status int, location, contentType, challenge, body string) string {
		return fmt.Sprintln(status, location, contentType, challenge, transactionID.ReplaceAllString(body, "${1}N"))
	}
	return differ(describe(got.status, got.header.Get("Location"), got.header.Get("Content-Type"), got.header.Get("WWW-Authenticate"), got.body),
		describe(r.Status, strings.Replace(r.Headers["location"], "127.0.0.10:8040", p.BEAddr(), 1), r.Headers["content-type"], r.Headers["www-authenticate"], r.Body))
}

// openLoad is a load that has begun: a plain one whose body is held back, or, with no exchange,
// one of the transaction interface.
type openLoad struct {
	*exchange
	wrote bool
	reply *loadReply
}

// Every body has one length, because which one is sent is known only later.
const (
	goodBody  = `[{"id":1}]`
	badBody   = `[{"no":1}]`
	emptyBody = `[        ]`
)

// backendCall makes the back end issue the recorded call to the front end, and reads the front
// end's answer from the back end's reply. What a plan reads and writes is not visible that way.
func (p *replay) backendCall(r record) error {
	name := r.Label + " by " + *r.User
	reply := loadReply{Status: "OK"}
	for call := range strings.SplitSeq(r.BE, "+") {
		load := p.loads[name]
		switch {
		case load != nil && load.exchange == nil:
			reply = p.transactionCall(r, call)
		case call == "begin":
			reply = p.beginPlain(r, name)
		case call == "write":
			load.wrote = true
		case call == "rollback":
			p.endPlain(load, badBody)
		case call == "commit" && load.wrote:
			reply = p.endPlain(load, goodBody)
		case call == "commit":
			reply = p.endPlain(load, emptyBody)
		}
		if reply.Status != "OK" && reply.Status != "Success" {
			return differ(reply.ExistingJobStatus+normalizeError(reply.Message), r.JobStatus+normalizeError(r.Message))
		}
	}
	return differ("OK", r.Code)
}

func (p *replay) beginPlain(r record, name string) loadReply {
	headers := []string{"Authorization", basic(*r.User, p.password(r))}
	for _, header := range []string{"db", "table", "columns", "timeout", "partial_update", "timezone", "compression"} {
		if value := r.fields[header]; value != nil {
			headers = append(headers, header, fmt.Sprint(value))
		}
	}
	e := p.startLoad(r.Label, len(goodBody), headers...)
	got, err := e.read()
	if got.status != http.StatusContinue {
		return decode(p.t, got, err)
	}
	p.loads[name] = &openLoad{exchange: e}
	return loadReply{Status: "OK"}
}

func (p *replay) endPlain(load *openLoad, body string) loadReply {
	if load.reply == nil {
		got, err := load.sendBody(body)
		reply := decode(p.t, got, err)
		load.reply = &reply
	}
	return *load.reply
}

func (p *replay) transactionCall(r record, call string) loadReply {
	line, body := "POST /api/transaction/"+call, ""
	switch call {
	case "plan":
		return loadReply{Status: "OK"}
	case "write":
		line, body = "PUT /api/transaction/load", goodBody
	}
	got, err := sendHead(p.t, p.BEAddr(), line+" HTTP/1.1", "Authorization", basic(*r.User, p.password(r)), "Content-Length", fmt.Sprint(len(body)),
		"label", r.Label, "db", "shop", "table", "t", "format", "json", "strip_outer_array", "true").sendBody(body)
	return decode(p.t, got, err)
}
