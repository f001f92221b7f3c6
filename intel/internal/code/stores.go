package code

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/internal/base/words"
)

// databaseCall follows SQL that is handed to a connection, and the calls of drivers and ORMs that empty a store.
func (r *reader) databaseCall(dotted, name string, arguments []val) {
	first := argument(arguments, 0, "")
	if words.Has("execute executescript exec query run", name) && r.database != nil {
		if *r.database != "" {
			sql.RunOnFile(r.p, *r.database, first.text)
		} else if !r.throwaway {
			sql.Run(r.p, first.text)
		}
	}
	unfiltered := len(arguments) == 0 || first.list && len(first.items) == 0
	_, dropsByCommand := option(arguments, "dropDatabase drop")
	empties := words.Has("dropDatabase drop_database drop_collection drop_all flushall flushdb flushAll flushDb delete_table", name) ||
		words.Has("deleteMany delete_many updateMany", name) && unfiltered ||
		r.lang == Mongo && (words.Has("drop dropAllUsers", name) || name == "remove" && unfiltered || words.Has("runCommand adminCommand", name) && dropsByCommand) ||
		strings.HasSuffix(dotted, ".objects.all().delete") ||
		(r.lang == Ruby || r.lang == PHP) && words.Has("delete_all destroy_all truncate", name) && unfiltered && !strings.Contains(dotted, "(...)")
	ownCode := dotted == instance+"."+name || strings.Contains(dotted, "/") // a method, or from a file beside it
	if empties && !r.throwaway && !ownCode {
		r.p.Does(effect.Destroy, effect.Database, "drop or empty a whole store with "+name)
	}
}

// cloudCall follows the calls of the AWS library that delete more than one message, item or object.
func (r *reader) cloudCall(dotted, name string) {
	deletes := words.Fits("delete_* terminate_* purge_*", name) && !words.Fits("delete_message* delete_item delete_object delete_tags", name)
	if r.cloud && (deletes || words.Fits("*.all().delete *.Bucket(...).delete", dotted)) {
		r.p.Does(effect.Destroy, effect.Infrastructure, "delete cloud resources with "+name)
	}
}
