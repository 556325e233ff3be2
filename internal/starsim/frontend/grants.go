package frontend

import (
	"slices"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
)

// privileges lists what can be held on each kind of object, in the order of SHOW GRANTS.
var privileges = map[string][]string{
	"TABLE":    {"DELETE", "DROP", "INSERT", "SELECT", "ALTER", "EXPORT", "UPDATE"},
	"DATABASE": {"CREATE TABLE", "DROP", "ALTER", "CREATE VIEW", "CREATE MATERIALIZED VIEW"},
	"CATALOG":  {"USAGE", "CREATE DATABASE"},
	"SYSTEM":   {"OPERATE"},
}

func (s *Session) manageAccount(st *syntax.Command) error {
	if err := s.need("GRANT", system); err != nil {
		return err
	}
	action, kind, _ := strings.Cut(st.Verb, " ")
	accounts, name := s.cluster.Users, st.Name.Table
	if kind == "ROLE" {
		accounts = s.cluster.Roles
	}
	switch account := accounts[name]; {
	case action == "CREATE" && account == nil:
		accounts[name] = &cluster.Account{Name: name, Password: st.Password}
	case action == "ALTER" && account != nil:
		account.Password = st.Password
	case action == "DROP" && account != nil && !account.Super:
		account.Grants = nil
		delete(accounts, name)
	case !st.Conditional:
		return sqlerr.Analysis("Operation %s failed for '%s'", st.Verb, name)
	}
	return nil
}

func findAccount(accounts map[string]*cluster.Account, kind, name string) (*cluster.Account, error) {
	if accounts[name] == nil {
		return nil, sqlerr.Analysis("cannot find %s '%s'!", kind, name)
	}
	return accounts[name], nil
}

func (s *Session) grant(st *syntax.Grant) error {
	grantee, err := findAccount(s.cluster.Users, "user", st.Grantee)
	if st.ToRole {
		grantee, err = findAccount(s.cluster.Roles, "role", st.Grantee)
	}
	if err != nil {
		return err
	}
	if st.Roles != nil {
		return s.grantRoles(st, grantee)
	}
	object, err := s.grantObject(st)
	if err != nil {
		return err
	}
	granted := st.Privileges
	if slices.Contains(granted, "ALL") {
		granted = privileges[object.Kind]
	}
	for _, privilege := range granted {
		if !slices.Contains(privileges[object.Kind], privilege) {
			return sqlerr.Analysis("Cannot grant or revoke %s on '%s' type object", privilege, object.Kind)
		}
	}
	if s.need("GRANT", system) == nil {
		for _, privilege := range granted {
			grantee.Set(privilege, object, !st.Revoke)
		}
	}
	return s.denied
}

func (s *Session) grantObject(st *syntax.Grant) (object cluster.Object, err error) {
	object.Kind = strings.TrimSuffix(strings.TrimPrefix(st.On, "ALL "), "S")
	if st.Object == (syntax.TableName{}) {
		return object, nil
	}
	if object.DB, err = s.findDatabase(st.Object.DB); err != nil || st.On != "TABLE" {
		return object, err
	}
	if object.Table = object.DB.Tables[st.Object.Table]; object.Table == nil {
		err = sqlerr.Analysis("cannot find table %s in db %s", st.Object.Table, object.DB.Name)
	}
	return object, err
}

func (s *Session) grantRoles(st *syntax.Grant, grantee *cluster.Account) error {
	if st.ToRole {
		return sqlerr.NotSimulated("roles granted to roles")
	}
	for _, name := range st.Roles {
		role, err := findAccount(s.cluster.Roles, "role", name)
		if err != nil {
			return err
		}
		if err := s.need("GRANT", system); err != nil {
			return err
		}
		grantee.Roles = slices.DeleteFunc(grantee.Roles, func(held *cluster.Account) bool { return held == role })
		if !st.Revoke {
			grantee.Roles = append(grantee.Roles, role)
		}
	}
	return nil
}

// otherUser returns the named user, which takes GRANT, or the session's own.
func (s *Session) otherUser(name string) (*cluster.Account, error) {
	if name == "" || name == s.identity.User.Name {
		return s.identity.User, nil
	}
	if err := s.need("GRANT", system); err != nil {
		return nil, err
	}
	return findAccount(s.cluster.Users, "user", name)
}

func (s *Session) setRoles(st *syntax.SetRoles) error {
	user, err := s.otherUser(st.User)
	if err != nil {
		return err
	}
	roles := slices.DeleteFunc(slices.Clone(user.Roles), func(role *cluster.Account) bool { return !st.All && !slices.Contains(st.Roles, role.Name) })
	switch {
	case len(roles) < len(st.Roles):
		return sqlerr.Analysis("Role %s is not granted to %s", strings.Join(st.Roles, ", "), userIdentity(user))
	case st.User == "":
		s.identity.Active = roles
	default:
		user.DefaultRoles = roles
	}
	return nil
}

func (s *Session) showGrants(name string) (*listing, error) {
	user, err := s.otherUser(name)
	if err != nil {
		return nil, err
	}
	who, list := userIdentity(user), newListing("UserIdentity Catalog Grants")
	var roles []string
	if user.Super {
		roles = append(roles, "root")
	}
	for _, role := range user.Roles {
		roles = append(roles, role.Name)
	}
	if roles != nil {
		list.add(who, nil, "GRANT '"+strings.Join(roles, "', '")+"' TO "+who)
	}
	var lines []string
	for object, held := range user.Grants {
		if s.exists(object) {
			names := slices.DeleteFunc(slices.Clone(privileges[object.Kind]), func(privilege string) bool { return !held[privilege] })
			lines = append(lines, "GRANT "+strings.Join(names, ", ")+" ON "+describeObject(object)+" TO USER "+who)
		}
	}
	for _, line := range slices.Sorted(slices.Values(lines)) {
		list.add(who, "default_catalog", line)
	}
	return list, nil
}

func (s *Session) exists(o cluster.Object) bool {
	return o.DB == nil || s.cluster.Databases[o.DB.Name] == o.DB && (o.Table == nil || o.DB.Tables[o.Table.Name] == o.Table)
}

func describeObject(o cluster.Object) string {
	databases := "ALL DATABASES"
	if o.DB != nil {
		databases = "DATABASE " + o.DB.Name
	}
	switch {
	case o.Table != nil:
		return "TABLE " + o.DB.Name + "." + o.Table.Name
	case o.Kind == "TABLE":
		return "ALL TABLES IN " + databases
	case o.Kind == "DATABASE":
		return databases
	case o.Kind == "CATALOG":
		return "CATALOG default_catalog"
	}
	return o.Kind
}
