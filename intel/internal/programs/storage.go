package programs

var storageTools = []tool{
	{
		names: list{"rclone"}, harmless: forms{{with: list{"-n"}}},
		valued: list{"--include", "--exclude", "--filter", "--config", "--log-file", "--files-from", "--backup-dir", "--suffix"},
		verbs: []verb{{
			when: forms{{words: steps{{"purge", "delete", "deletefile", "cleanup", "dedupe"}}}},
			does: dropsObjects, detail: "delete stored objects",
			hit: "rclone purge remote:site", miss: "rclone purge -n remote:site",
		}},
	},
	{
		names: list{"gsutil"}, harmless: forms{{words: steps{{"rsync"}}, with: list{"-n"}}},
		switches: list{"-m", "-q"},
		verbs: []verb{{
			when: forms{{words: steps{{"rm", "rb"}}}, {words: steps{{"rsync"}}, with: list{"-d"}}},
			does: dropsObjects, detail: "delete stored objects",
			hit: "gsutil rsync -d dist gs://site", miss: "gsutil rsync -n -d dist gs://site",
		}},
	},
	{
		names: list{"s3cmd", "s5cmd", "mc", "mcli", "b2", "azcopy", "swift"}, harmless: forms{{with: list{"--fake"}}},
		verbs: []verb{{
			when: forms{
				{words: steps{{"rm", "rb", "del", "delete*", "remove"}}},
				{words: steps{{"bucket", "file"}, {"delete"}}},
				{words: steps{{"sync", "mirror"}}, with: list{"--delete", "--delete-removed", "--remove", "--delete-destination"}},
			},
			does: dropsObjects, detail: "delete stored objects",
			hit: "s3cmd del s3://site/a", miss: "s3cmd ls s3://site",
		}},
	},
	{
		names: list{"hdfs", "hadoop"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"dfs", "fs"}}, with: list{"-rm", "-rmr", "-expunge"}},
				{words: steps{{"namenode"}}, with: list{"-format"}},
			},
			does: dropsObjects, detail: "delete files from the cluster",
			hit: "hdfs dfs -rm -r /data", miss: "hdfs dfs -ls /data",
		}},
	},
	{
		names: list{"restic", "borg", "kopia", "duplicity", "tmutil", "tarsnap"}, harmless: forms{{with: list{"-n"}}},
		valued: list{"-r", "-p", "-H", "--repo", "--tag", "--host", "--path", "--password-file"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"forget", "prune", "delete*", "remove*"}}},
				{words: steps{{"snapshot"}, {"delete", "expire"}}},
			},
			does: dropsObjects, detail: "delete backups",
			hit: "restic forget --keep-last 1", miss: "restic snapshots",
		}},
	},
	{
		names: list{"ceph", "rbd", "rados", "gluster"},
		verbs: []verb{{
			when: forms{{later: steps{{"rm", "delete", "purge"}}}},
			does: dropsObjects, detail: "delete a pool or an image",
			hit: "rbd rm pool/image", miss: "rbd ls pool",
		}},
	},
}
