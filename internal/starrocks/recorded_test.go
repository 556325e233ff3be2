package starrocks

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

// recorded reads answers that a real 3.5 front end gave.
func recorded[Line any](t testing.TB, file string) (lines []Line) {
	t.Helper()
	f, err := os.Open("testdata/" + file)
	must(t, err)
	defer f.Close()
	for decoder := json.NewDecoder(f); decoder.More(); {
		var line Line
		must(t, decoder.Decode(&line))
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		t.Fatalf("%s is empty", file)
	}
	return lines
}

func TestRecordedErrorsAreClassed(t *testing.T) {
	for _, line := range recorded[struct {
		Class   Class
		Number  uint16
		Message string
	}](t, "errors.jsonl") {
		failsAs(t, sqlError(t.Context(), "fe:9030", &mysql.MySQLError{Number: line.Number, Message: line.Message}, false), line.Class)
	}
}

// recordedViews turns the rows that a front end hands to a back end into the views' own.
func recordedViews(t *testing.T) (columns, configs []record) {
	viewNames := map[string]string{
		"columnName": "COLUMN_NAME", "columnTypeStr": "COLUMN_TYPE", "columnKey": "COLUMN_KEY",
		"columnDefault": "COLUMN_DEFAULT", "comment": "COLUMN_COMMENT",
	}
	for _, line := range recorded[struct {
		View      string `json:"information_schema"`
		DB, Table string
		Columns   []string
		Rows      [][]any
	}](t, "catalog.jsonl") {
		for position, row := range line.Rows {
			r := map[string]string{"TABLE_SCHEMA": line.DB, "TABLE_NAME": line.Table, "ORDINAL_POSITION": strconv.Itoa(position + 1)}
			for i, name := range line.Columns {
				if viewName, ok := viewNames[name]; ok {
					name = viewName
				}
				if row[i] != nil {
					r[strings.ToUpper(name)] = fmt.Sprint(row[i])
				}
			}
			if line.View == "columns" {
				r["IS_NULLABLE"] = map[string]string{"0": "NO", "1": "YES"}[r["ALLOWNULL"]]
				columns = append(columns, recordOf(r))
			} else {
				configs = append(configs, recordOf(r))
			}
		}
	}
	slices.Reverse(columns) // the view promises no order
	return columns, configs
}

func recordOf(values map[string]string) record {
	r := record{places: map[string]int{}}
	for name, value := range values {
		r.places[name], r.values = len(r.values), append(r.values, sql.NullString{String: value, Valid: true})
	}
	return r
}

func only(records []record, tables ...string) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return !slices.Contains(tables, r.text("TABLE_NAME")) })
}

func TestRecordedCatalog(t *testing.T) {
	columns, configs := recordedViews(t)
	tables, err := assembleTables(only(columns, "types", "dup"), only(configs, "types", "dup"))
	must(t, err)
	types := tables[shop("types")]
	equal(t, fmt.Sprint(types.ID, " ", types.Model, types.Key, types.SortKey), "10042 PRIMARY_KEYS[id] [id]")
	var spelled []string
	for _, column := range types.Columns {
		spelled = append(spelled, column.Type.String())
	}
	equal(t, strings.Join(spelled, " "), "BIGINT BOOLEAN TINYINT SMALLINT INT BIGINT LARGEINT FLOAT DOUBLE DECIMAL(5,0) DECIMAL(12,4) "+
		"DECIMAL(38,20) DATE DATETIME JSON CHAR(8) VARCHAR(40) VARCHAR(1048576) VARCHAR(65533) VARBINARY VARBINARY(9)")
	equal(t, fmt.Sprint(tables[shop("dup")].Model, tables[shop("dup")].Key), "DUP_KEYS[]")

	definitions := map[string]string{}
	for _, r := range columns {
		definitions[r.text("TABLE_NAME")+"."+r.text("COLUMN_NAME")] = columnDefinition(r.column())
	}
	for name, want := range map[string]string{
		"arrays.b":      "`b` ARRAY<BOOLEAN> NULL",
		"arrays.n":      "`n` ARRAY<DECIMAL(12,4)> NULL",
		"arrays.n38":    "`n38` ARRAY<DECIMAL(38,20)> NULL",
		"arrays.s":      "`s` ARRAY<VARCHAR(40)> NULL",
		"arrays.nest":   "`nest` ARRAY<ARRAY<INT>> NULL",
		"defaults.g":    "`g` DOUBLE NULL DEFAULT '1e10'",
		"defaults.now":  "`now` DATETIME NULL DEFAULT CURRENT_TIMESTAMP",
		"defaults.e":    "`e` VARCHAR(8) NULL DEFAULT ''",
		"defaults.s":    "`s` VARCHAR(40) NULL DEFAULT 'it\\'s \"q\" a\\\\b 中'",
		"defaults.nul":  "`nul` VARCHAR(8) NULL DEFAULT 'NULL'",
		"defaults.none": "`none` INT NULL",
		"defaults.nn":   "`nn` INT NOT NULL DEFAULT '0'",
		"comments.v":    "`v` INT NULL COMMENT 'it\\'s \"q\" a\\\\b\\nline'",
	} {
		equal(t, definitions[name], want)
	}
}

func TestViewsThatDisagreeAreNotBelieved(t *testing.T) {
	columns, configs := recordedViews(t)
	for _, views := range [][2][]record{{only(columns, "types"), nil}, {nil, only(configs, "types")}} {
		if tables, err := assembleTables(views[0], views[1]); tables != nil || err != nil {
			t.Errorf("got %v, %v", tables, err)
		}
	}
}

func FuzzParseType(f *testing.F) {
	for _, seed := range []string{"tinyint(1)", "bigint(20) unsigned", "decimal(12, 4)", "array<array<DECIMAL64(12,4)>>", "map<int,int>", "array", "hll"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed := parseType(text)
		must(t, checkType(parsed))
		equal(t, parseType(parsed.String()).String(), parsed.String())
	})
}
