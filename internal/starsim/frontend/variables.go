package frontend

import (
	"math"
	"strconv"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// ProtocolVersion is the MySQL release that StarRocks claims to be.
const ProtocolVersion = "8.0.33"

const (
	unknownVariable = "Unknown system variable '%s', the most similar variables are {}"
	selectLimit     = "sql_select_limit"
)

var defaultVariables = func() map[string]*syntax.Expr {
	variables := map[string]*syntax.Expr{}
	for kind, defaults := range map[value.Kind]map[string]string{
		value.Boolean: {"enable_insert_strict": "1", "dynamic_overwrite": "0", "tx_read_only": "0", "transaction_read_only": "0", "performance_schema": "0"},
		value.BigInt:  {"autocommit": "1", selectLimit: strconv.Itoa(math.MaxInt64), "group_concat_max_len": "1024"},
		value.Double:  {"insert_max_filter_ratio": "0.0"},
		value.Int: {
			"auto_increment_increment": "1", "insert_timeout": "14400", "interactive_timeout": "3600", "lower_case_table_names": "0",
			"max_allowed_packet": "33554432", "net_buffer_length": "16384", "net_read_timeout": "60", "net_write_timeout": "60",
			"query_cache_size": "1048576", "query_cache_type": "0", "query_timeout": "300", "wait_timeout": "28800",
		},
		value.Varchar: {
			"character_set_client": "utf8", "character_set_connection": "utf8", "character_set_database": "utf8",
			"character_set_results": "utf8", "character_set_server": "utf8", "collation_connection": "utf8_general_ci",
			"collation_server": "utf8_general_ci", "follower_query_forward_mode": "", "init_connect": "",
			"language": "/starrocks/share/english/", "license": "Apache License 2.0", "sql_mode": "ONLY_FULL_GROUP_BY",
			"system_time_zone": "UTC", "time_zone": "UTC", "transaction_isolation": "REPEATABLE-READ", "tx_isolation": "REPEATABLE-READ",
			"version": ProtocolVersion, "version_comment": cluster.Version,
		},
	} {
		for name, text := range defaults {
			variables[name] = &syntax.Expr{Value: value.Of(text), Type: value.Type{Kind: kind}}
		}
	}
	return variables
}()

func (s *Session) set(st *syntax.Set) error {
	for _, a := range st.Variables {
		cell, from, err := engine.Scalar(a.Value, catalog{Session: s})
		old := s.variables[a.Name]
		switch {
		case err != nil:
			return err
		case a.Name == "names" && strings.HasPrefix(strings.ToLower(cell.Text), "utf8"):
			continue
		case a.Name == "names":
			return sqlerr.Analysis("charset name %s is not supported", cell.Text)
		case old == nil:
			return sqlerr.Plain(unknownVariable, a.Name).Numbered(1193, "HY000")
		case a.Name == "time_zone" && !value.IsZone(cell.Text):
			return sqlerr.Analysis("Unknown or incorrect time zone: '%s'", cell.Text).Numbered(1298, "HY000")
		case a.Name == selectLimit:
			if n, err := strconv.Atoi(cell.Text); err != nil {
				return sqlerr.Analysis("%s is not a number", selectLimit)
			} else if n < 0 {
				return sqlerr.Analysis("%s must be equal or greater than 0", selectLimit)
			}
		}
		s.variables[a.Name] = &syntax.Expr{Value: value.Cast(cell, from, old.Type), Type: old.Type}
	}
	return nil
}

// limited applies sql_select_limit, which cuts only a whole SELECT that has no LIMIT of its own.
func (s *Session) limited(q syntax.Select) *syntax.Select {
	if limit, _ := strconv.Atoi(s.variables[selectLimit].Value.Text); !q.Limited && limit != math.MaxInt64 {
		q.Limited, q.Limit = true, limit
	}
	return &q
}
