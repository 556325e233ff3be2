package starrocks

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"

	"walrock/internal/change"
)

var (
	wrapping        = regexp.MustCompile(`^(Getting \w+ error.*?Detail message: |class [\w.]+: |fail to execute commit task: )`)
	neededPrivilege = regexp.MustCompile(`you need \(at least one of\) the ([A-Z_ ]+) privilege`)
)

// serverError classes a message. If the server had seen row values, which it
// may quote, only the message's opening words are kept.
func serverError(message string, sawValues bool) *Error {
	s := recognise(message)
	e := &Error{Class: s.class, Fix: s.fix, nameHeld: strings.Contains(message, nameHeldFragment)}
	e.Cause, _, _ = strings.Cut(wrapping.ReplaceAllString(message, ""), "\n")
	e.Cause, _, _ = strings.Cut(e.Cause, " Please ask the admin")
	if at := strings.IndexAny(e.Cause, "'\"`[{(=:0123456789"); sawValues && at >= 0 {
		e.Cause = strings.TrimSpace(e.Cause[:at]) + " [...]"
		if !strings.Contains(strings.ToLower(e.Cause), s.fragment) {
			e.Cause += " " + strings.TrimSpace(s.fragment)
		}
	}
	e.Cause = cmp.Or(strings.TrimRight(e.Cause, ". \r"), "StarRocks gave no reason")
	if match := neededPrivilege.FindStringSubmatch(message); match != nil {
		e.privilege = match[1]
		e.Cause = "access denied: the " + e.privilege + " privilege is missing"
	}
	return e
}

// sqlError classes what the MySQL driver returned.
func sqlError(ctx context.Context, address string, err error, sawValues bool) *Error {
	answer, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return networkError(ctx, address, err)
	}
	e := serverError(answer.Message, sawValues)
	if e.Class == Unknown && strings.HasPrefix(answer.Message, "Getting ") {
		e.Class = Invalid // the parser or the analyser refused it
	}
	return e
}

// networkError classes a failure to get an answer. ctx is the caller's own, without our deadlines.
func networkError(ctx context.Context, address string, err error) *Error {
	e := &Error{Class: Unreachable, Cause: fmt.Sprintf("no answer from %s: %v", address, err), err: err}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil:
		return interrupted(ctx)
	case badCertificate:
		e.Class, e.Cause = Invalid, fmt.Sprintf("%s: %v", address, err)
		return e.withFix("trust the server's certificate authority, and use a host name that its certificate lists")
	case errors.Is(err, mysql.ErrNoTLS):
		return failure(Invalid, "%s does not offer TLS", address).withFix("set up TLS on the front end, or do not require it")
	case errors.Is(err, mysql.ErrCleartextPassword):
		return failure(Denied, "%s asks for the password in clear text", address).withFix("require TLS for the sink")
	case errors.Is(err, context.DeadlineExceeded):
		e.Cause, e.err = "no answer from "+address+" in time", nil // the deadline was ours
	}
	return e.withFix("check that StarRocks is up and can be reached there")
}

func interrupted(ctx context.Context) *Error {
	return &Error{Class: Interrupted, Cause: ctx.Err().Error(), err: ctx.Err()}
}

// explain says what was being done, and turns a missing privilege into the GRANT that mends it.
func (c *Client) explain(verb string, on change.TableName, err error) error {
	if err == nil {
		return nil
	}
	e := asError(err)
	e.Op = strings.TrimSpace(verb + " " + strings.TrimSuffix(on.String(), "."))
	if e.privilege != "" && on.Schema != "" {
		e.Fix = "run " + c.GrantStatement(on.Schema, e.privilege)
	}
	return e
}
