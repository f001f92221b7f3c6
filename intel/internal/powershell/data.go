package powershell

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
)

// maxData bounds the JSON and CSV that is made into objects. It is meant for settings and lists of paths.
const maxData = 8 << 10

// knownData gives the text of v if it is short and can be read.
func (in *interpreter) knownData(v objects) (string, bool) {
	text := in.p.Peek(in.lines(v))
	return text, value.Known(text) && len(text) <= maxData && in.p.Steps(len(text)/8)
}

func fromJSON(c *call) objects {
	v := c.subject("inputobject")
	if text, known := c.knownData(v); known {
		var document any
		if json.Unmarshal([]byte(text), &document) == nil {
			return decodedJSON(document)
		}
	}
	return c.derive(v).asList()
}

func decodedJSON(document any) objects {
	switch d := document.(type) {
	case string:
		return str(value.Clean(d))
	case bool:
		return truthValue(unsure())
	case float64:
		return someNumber()
	case []any:
		list := objects{}
		for _, item := range d {
			list = append(list, decodedJSON(item)...)
		}
		return list.asList()
	case map[string]any:
		o := openTable()
		for _, name := range slices.Sorted(maps.Keys(d)) {
			o.fields = append(o.fields, field{value.Clean(name), decodedJSON(d[name])})
		}
		return objects{o}
	}
	return unknown()
}

// openTable has a field that is not known. So it never counts as written back unchanged, which it
// may not be: a change through a second name for one of its parts is not followed.
func openTable() object { return object{kind: table}.with(value.Unknown, unknown()) }

func fromCSV(c *call) objects {
	v := c.subject("inputobject")
	if c.name == "import-csv" {
		v = c.read(c.targets())
	}
	text, known := c.knownData(v)
	if !known || c.has("header") || c.has("delimiter") {
		return c.derive(v).asList()
	}
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) == 0 {
		return unknown().asList()
	}
	rows := objects{}
	for _, record := range records[1:] {
		row := openTable()
		for i, name := range records[0] {
			row.fields = append(row.fields, field{name, str(record[i])})
		}
		rows = append(rows, row)
	}
	return rows.asList()
}
