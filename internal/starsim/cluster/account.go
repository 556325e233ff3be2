package cluster

import "slices"

// Object is what a privilege is held on. A table is known by identity, so its grants follow it
// through a rename or a swap.
type Object struct {
	Kind  string    // TABLE, DATABASE, CATALOG or SYSTEM
	DB    *Database // nil: all databases
	Table *Table    // nil: all tables
}

// Object returns the table as something to hold privileges on.
func (t *Table) Object() Object { return Object{"TABLE", t.DB, t} }

// Object returns the database as something to hold privileges on.
func (d *Database) Object() Object { return Object{Kind: "DATABASE", DB: d} }

// Any stands for whichever privilege.
const Any = "ANY"

// Account is a user or a role.
type Account struct {
	Name         string
	Password     string
	Super        bool
	Grants       map[Object]map[string]bool
	Roles        []*Account
	DefaultRoles []*Account
}

// Set grants or revokes a privilege.
func (a *Account) Set(privilege string, on Object, held bool) {
	if a.Grants == nil {
		a.Grants = map[Object]map[string]bool{}
	}
	if a.Grants[on] == nil {
		a.Grants[on] = map[string]bool{}
	}
	if held {
		a.Grants[on][privilege] = true
	} else {
		delete(a.Grants[on], privilege)
	}
	if len(a.Grants[on]) == 0 {
		delete(a.Grants, on)
	}
}

// Identity is a user with the roles that are active.
type Identity struct {
	User   *Account
	Active []*Account
}

// Identity is the user as it is on logging in.
func (a *Account) Identity() Identity { return Identity{a, a.DefaultRoles} }

func (id Identity) holds(matches func(Object, map[string]bool) bool) bool {
	for _, a := range append([]*Account{id.User}, id.Active...) {
		if a != id.User && !slices.Contains(id.User.Roles, a) {
			continue
		}
		for object, privileges := range a.Grants {
			if matches(object, privileges) {
				return true
			}
		}
	}
	return id.User.Super
}

// May reports whether the privilege is held on the object. ALL TABLES does not cover views.
func (id Identity) May(privilege string, on Object) bool {
	return id.holds(func(held Object, privileges map[string]bool) bool {
		return held.Kind == on.Kind && (held.DB == nil || held.DB == on.DB) &&
			(held.Table == on.Table || held.Table == nil && on.Table.View == nil) && (privilege == Any || privileges[privilege])
	})
}

// Sees reports whether any privilege is held on the database or in it.
func (id Identity) Sees(db *Database) bool {
	return id.holds(func(held Object, _ map[string]bool) bool {
		return held.DB == db || held.DB == nil && (held.Kind == "TABLE" || held.Kind == "DATABASE")
	})
}

// RoleNames returns the names of the user's active and inactive roles.
func (id Identity) RoleNames() (active, inactive []string) {
	for _, role := range id.User.Roles {
		if slices.Contains(id.Active, role) {
			active = append(active, role.Name)
		} else {
			inactive = append(inactive, role.Name)
		}
	}
	return active, inactive
}

// LoginRefusal is the text for a wrong user name or password.
func LoginRefusal(user string, hasPassword bool) string {
	using := "NO"
	if hasPassword {
		using = "YES"
	}
	return "Access denied for user '" + user + "' (using password: " + using + ")"
}
