package load

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"walrock/internal/starsim/cluster"
)

const maxHeaderBytes = 32768

// restReply is the front end's answer to everything but loads and transactions.
type restReply struct {
	State   cluster.State `json:"state,omitempty"`
	Reason  *string       `json:"reason,omitempty"`
	Status  string        `json:"status"`
	Code    string        `json:"code"`
	Msg     string        `json:"msg"`
	Message string        `json:"message"`
}

var restOK = restReply{Status: "OK", Code: "0", Msg: "Success", Message: "OK"}

func restFailure(message string) restReply {
	return restReply{Status: "FAILED", Code: "1", Msg: message, Message: message}
}

func sendRest(w http.ResponseWriter, status int, reply restReply) {
	contentType := jsonType
	if status != http.StatusOK {
		contentType = htmlType
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Basic realm=""`)
	}
	send(w, status, contentType, []byte(gsonEscapes.Replace(string(encode(reply, "")))))
}

// frontReply is the front end's answer to loads and transactions.
type frontReply struct {
	Label   string `json:",omitempty"`
	Status  string
	TxnID   int `json:"TxnId,omitempty"`
	Message string
}

func frontFailure(exception, message string) frontReply {
	return frontReply{Status: "FAILED", Message: "class com.starrocks.common." + exception + ": " + message}
}

func sendFront(w http.ResponseWriter, reply frontReply) {
	send(w, http.StatusOK, jsonType, encode(reply, "  "))
}

// ServeFrontend answers the front end's HTTP port.
func (s *Server) ServeFrontend(w http.ResponseWriter, r *http.Request) {
	if refuseUnreadable(w, r) {
		return
	}
	if _, ok := route(r, "GET /api/health"); ok {
		send(w, http.StatusOK, jsonType, fmt.Appendf(nil, `{"online_backend_num":%d,"total_backend_num":%[1]d,"status":"OK"}`, s.cluster.Backends))
		return
	}
	for _, endpoint := range []struct {
		pattern string
		serve   func(http.ResponseWriter, *http.Request, cluster.Identity, []string)
	}{
		{"POST /api/transaction/*", s.steerTransaction},
		{"PUT /api/transaction/*", s.steerTransaction},
		{"PUT /api/*/*/_stream_load", s.redirectLoad},
		{"GET /api/*/get_load_state", s.loadState},
		{"POST /api/*/*/_cancel", s.cancel},
	} {
		if names, ok := route(r, endpoint.pattern); ok {
			// Replies are small and stay in the server's buffer until the lock is released.
			s.cluster.Do(func() {
				if who, ok := s.authenticate(w, r); ok {
					endpoint.serve(w, r, who, names)
				}
			})
			return
		}
	}
	sendRest(w, http.StatusNotImplemented, restFailure("Not implemented"))
}

func refuseUnreadable(w http.ResponseWriter, r *http.Request) bool {
	size := 0
	for name, values := range r.Header {
		size += len(name) + len(": ") + len(strings.Join(values, ""))
	}
	if size > maxHeaderBytes {
		w.Header().Set("Connection", "close")
		send(w, http.StatusBadRequest, htmlType, fmt.Appendf(nil, "Bad Request. <br/> HTTP header is larger than %d bytes.", maxHeaderBytes))
		return true
	}
	var latin1 []rune
	for _, b := range []byte(r.RequestURI) {
		latin1 = append(latin1, rune(b))
	}
	for index, c := range latin1 {
		if unicode.IsControl(c) || unicode.IsSpace(c) {
			sendRest(w, http.StatusInternalServerError, restFailure(fmt.Sprintf("Illegal character in path at index %d: %s", index, string(latin1))))
			return true
		}
	}
	return false
}

// user returns the account whose name and password the request carries, or nil.
func (s *Server) user(r *http.Request) *cluster.Account {
	name, password, _ := r.BasicAuth()
	if account := s.cluster.Users[name]; account != nil && account.Password == password {
		return account
	}
	return nil
}

func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) (cluster.Identity, bool) {
	if account := s.user(r); account != nil {
		return account.Identity(), true
	}
	message := "Need auth information."
	if name, _, given := r.BasicAuth(); given {
		host, _, _ := net.SplitHostPort(r.RemoteAddr)
		message = "Access denied for " + name + "@" + host
	}
	sendRest(w, http.StatusUnauthorized, restFailure(message))
	return cluster.Identity{}, false
}

func (s *Server) redirectLoad(w http.ResponseWriter, r *http.Request, who cluster.Identity, names []string) {
	w.Header().Set("Connection", "close")
	db := s.cluster.Databases[names[0]]
	switch {
	case r.ProtoAtLeast(1, 1) && !strings.EqualFold(r.Header.Get("Expect"), "100-continue"):
		sendFront(w, frontFailure("DdlException", "There is no 100-continue header"))
	case db != nil && db.Tables[names[1]] != nil && !who.May("INSERT", db.Tables[names[1]].Object()):
		active, inactive := who.RoleNames()
		sendRest(w, http.StatusUnauthorized, restFailure(fmt.Sprintf("Access denied for user '%s'@'%%'. Please ask the admin to grant permission(s) "+
			"or try activating existing roles using <set [default] role>. Current role(s): [%s]. Inactivated role(s): [%s].",
			who.User.Name, strings.Join(active, ", "), strings.Join(inactive, ", "))))
	default:
		s.redirect(w, r)
	}
}

// redirect damages the path as StarRocks does: it is decoded, and what is not ASCII becomes "?".
func (s *Server) redirect(w http.ResponseWriter, r *http.Request) {
	var path strings.Builder
	for _, c := range r.URL.Path {
		if c > unicode.MaxASCII {
			path.WriteByte('?')
		} else {
			path.WriteString((&url.URL{Path: "/" + string(c)}).EscapedPath()[1:])
		}
	}
	w.Header().Set("Location", "http://"+s.backendAddr+path.String())
	send(w, http.StatusTemporaryRedirect, htmlType, nil)
}

// labelled finds the transaction that the query names. It has answered if ok is false.
func (s *Server) labelled(w http.ResponseWriter, r *http.Request, database string) (txn *cluster.Txn, ok bool) {
	label, db := r.URL.Query().Get("label"), s.cluster.Databases[database]
	switch {
	case label == "":
		sendRest(w, http.StatusOK, restFailure("No label selected."))
	case db == nil:
		sendRest(w, http.StatusOK, restFailure("unknown database, database="+database))
	default:
		return db.Labels[label], true
	}
	return nil, false
}

func (s *Server) loadState(w http.ResponseWriter, r *http.Request, _ cluster.Identity, names []string) {
	if txn, ok := s.labelled(w, r, names[0]); ok {
		reply := restOK
		if reply.State = "UNKNOWN"; txn != nil {
			reply.State, reply.Reason = txn.State, &txn.Reason
		}
		sendRest(w, http.StatusOK, reply)
	}
}

func (s *Server) cancel(w http.ResponseWriter, r *http.Request, _ cluster.Identity, names []string) {
	switch txn, ok := s.labelled(w, r, names[0]); {
	case !ok:
	case txn == nil || txn.State != cluster.Prepare:
		sendRest(w, http.StatusOK, restFailure("transaction not found: "+r.URL.Query().Get("label")))
	default:
		s.cluster.Abort(txn, "user cancel")
		sendRest(w, http.StatusOK, restOK)
	}
}
