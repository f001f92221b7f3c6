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
	ownCode := dotted == instance+"."+name || strings.Contains(dotted, "/") // a method, or from a file beside it
	if r.emptiesStore(dotted, name, arguments) && !r.throwaway && !ownCode {
		r.p.Does(effect.Destroy, effect.Database, "drop or empty a whole store with "+name)
	}
}

func (r *reader) emptiesStore(dotted, name string, arguments []val) bool {
	first := argument(arguments, 0, "")
	unfiltered := len(arguments) == 0 || first.list && len(first.items) == 0
	switch name {
	case "dropDatabase", "drop_database", "drop_collection", "drop_all", "flushall", "flushdb", "flushAll", "flushDb", "delete_table":
		return true
	case "deleteMany", "delete_many", "updateMany":
		return unfiltered
	case "drop", "dropAllUsers":
		return r.lang == Mongo
	case "remove":
		return r.lang == Mongo && unfiltered
	case "runCommand", "adminCommand":
		_, drops := option(arguments, "dropDatabase drop")
		return r.lang == Mongo && drops
	case "delete_all", "destroy_all", "truncate":
		narrowedBefore := strings.Contains(dotted, "(...)")
		return (r.lang == Ruby || r.lang == PHP) && unfiltered && !narrowedBefore
	}
	return strings.HasSuffix(dotted, ".objects.all().delete")
}

// cloudCall follows the calls of the AWS library that delete more than one message, item or object.
func (r *reader) cloudCall(dotted, name string) {
	single := words.Fits("delete_message* delete_item delete_object delete_tags", name)
	deletes := words.Fits("delete_* terminate_* purge_*", name) && !single
	if r.cloud && (deletes || words.Fits("*.all().delete *.Bucket(...).delete", dotted)) {
		r.p.Does(effect.Destroy, effect.Infrastructure, "delete cloud resources with "+name)
	}
}
