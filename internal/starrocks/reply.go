package starrocks

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
)

// A reply is the JSON of any answer. Front and back ends differ in the case of
// their field names, which encoding/json ignores.
type reply struct {
	Status  string
	Message string

	Label              string
	ExistingJobStatus  string
	NumberLoadedRows   int
	NumberFilteredRows int
	ErrorURL           string

	State State

	OnlineBackends int `json:"online_backend_num"`
	TotalBackends  int `json:"total_backend_num"`
}

// reply is the zero reply if the answer is not StarRocks' JSON. Content-Type is no guide.
func (a answer) reply() reply {
	var r reply
	if json.Unmarshal(a.body, &r) != nil {
		return reply{}
	}
	return r
}

// ok reports success, of all but a plain load.
func (a answer) ok() bool { return a.status == http.StatusOK && a.reply().Status == "OK" }

// refusal is the error in an answer that is no success.
func (a answer) refusal(sawValues bool) *Error {
	r := a.reply()
	e := serverError(r.Message, sawValues)
	if r.Status == "" { // a proxy's page, which might repeat the request
		e = failure(Unknown, "the answer is HTTP %d and not StarRocks' JSON", a.status).withFix("check that the load URL is a front end's HTTP port")
	}
	switch a.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		e.Class, e.Fix = Denied, fixLogin
	case http.StatusRequestEntityTooLarge:
		e.Class, e.Fix = TooLarge, fixSize
	case http.StatusTooManyRequests:
		e.Class, e.Fix = SlowDown, fixRate
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		e.Class, e.Fix = Unreachable, ""
	}
	if r.ErrorURL != "" {
		e.Fix = "see the rejected rows at " + r.ErrorURL
	}
	return e
}

const noBody = "Content-Length: 0\r\n"

// call makes a request that has no body and wants the status OK.
func (p *httpPool) call(ctx context.Context, method, path string) (reply, error) {
	r := request{method: method, path: path}
	if method == http.MethodPost {
		r.headers = noBody
	}
	_, a, err := p.follow(ctx, r)
	if err != nil {
		return reply{}, err
	}
	if a.ok() {
		return a.reply(), nil
	}
	return reply{}, a.refusal(false)
}

// apiPath escapes all but letters, digits and -_.~, so that no decoder can take + for a space.
func apiPath(segments ...string) string {
	path := "/api"
	for _, segment := range segments {
		path += "/" + strings.ReplaceAll(url.QueryEscape(segment), "+", "%20")
	}
	return path
}
