package programs

var containerTools = []tool{
	{
		names: engines,
		valued: list{
			"-H", "-c", "-p", "--host", "--context", "--config", "--filter", "--format", "--file", "--project-name",
		},
		verbs: []verb{{
			when: forms{
				{words: steps{{"volume"}, {"rm", "remove", "prune"}}},
				{words: steps{{"system"}, {"prune"}}, with: list{"--volumes"}},
				{words: steps{{"system"}, {"reset"}}},
				{words: steps{{"machine"}, {"rm", "reset"}}},
			},
			does: dropsVolume, unless: namesTestVolumes, detail: "delete volumes and the data in them",
			hit: "docker volume rm pgdata", miss: "docker system prune -f",
		}, {
			when: forms{{words: steps{{"compose"}}, later: steps{{"down"}}, with: list{"-v", "--volumes"}}},
			does: dropsVolume, unless: dropsTestVolumes, detail: "delete the project's volumes and the data in them",
			hit: "docker compose down -v", miss: "docker compose down",
		}, {
			when: forms{
				{words: steps{{"stack"}, {"rm", "remove", "down"}}},
				{words: steps{{"service"}, {"rm", "remove"}}},
				{words: steps{{"swarm"}, {"leave"}}},
				{words: steps{{"node"}, {"rm"}}},
				{words: steps{{"secret"}, {"rm"}}},
			},
			does: tearsDown, detail: "remove part of a swarm",
			hit: "docker stack rm shop", miss: "docker stack ls",
		}, {
			when: forms{
				{words: steps{{"push"}}},
				{words: steps{{"image", "manifest", "compose"}, {"push"}}},
				{words: steps{{"build", "buildx"}}, with: list{"--push"}},
			},
			does: publishes, detail: "push an image to a registry",
			hit: "docker push acme/app:1", miss: "docker build -t acme/app:1 .",
		}},
	},
	{
		names: list{"docker-compose", "podman-compose"},
		verbs: []verb{{
			when: forms{{words: steps{{"down"}}, with: list{"-v", "--volumes"}}},
			does: dropsVolume, unless: dropsTestVolumes, detail: "delete the project's volumes and the data in them",
			hit: "docker-compose down --volumes", miss: "docker-compose down",
		}},
	},
	{
		names: list{"kubectl", "oc", "k"}, harmless: forms{{words: steps{{"auth"}}}},
		valued: list{
			"-n", "-l", "-f", "-o", "-c", "-k", "--namespace", "--selector", "--filename", "--output", "--context", "--cluster",
			"--user", "--kubeconfig", "--field-selector",
		},
		switches: list{"-A", "--all", "--all-namespaces", "--force", "--now", "--wait", "--ignore-not-found"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"delete"}, {"pod", "pods", "po", "job", "jobs"}}, with: list{"--all", "-A", "--all-namespaces"}},
			},
			does: tearsDown, detail: "delete all pods or jobs",
			hit: "kubectl delete pods --all", miss: "kubectl get pods -A",
		}, {
			when: forms{
				{
					words:  steps{{"delete"}},
					later:  steps{{"*/*"}},
					except: list{"pod/*", "pods/*", "po/*", "job/*", "jobs/*", "job.batch/*"},
				},
			},
			does: tearsDown, detail: "delete resources from a cluster",
			hit: "kubectl delete pod/web-0 deployment/web", miss: "kubectl delete pod/web-0 job/seed",
		}, {
			when: forms{{words: steps{{"delete"}, {"pod", "pods", "po", "job", "jobs", "pod/*", "pods/*", "job/*"}}}},
			does: harmless,
			hit:  "kubectl delete deployment web", miss: "kubectl delete pod web-0",
		}, {
			when: forms{
				{words: steps{{"delete", "delete-project"}}},
				{words: steps{{"replace"}}, with: list{"--force"}},
				{words: steps{{"apply"}}, with: list{"--prune"}},
			},
			does: tearsDown, detail: "delete resources from a cluster",
			hit: "kubectl delete namespace shop", miss: "kubectl delete namespace shop --dry-run=client",
		}, {
			when: forms{
				{words: steps{{"drain"}}},
				{words: steps{{"adm"}, {"drain"}}},
				{words: steps{{"taint"}}, later: steps{{"*NoExecute"}}},
			},
			does: tearsDown, detail: "evict a node's pods",
			hit: "kubectl drain node-1", miss: "kubectl cordon node-1",
		}, {
			when: forms{
				{
					words: steps{{"get"}, {"secret", "secrets", "secret/*", "secrets/*", "secrets.*", "secret*,*", "*,secret", "*,secrets*"}},
					with:  list{"-o", "--output", "--template"},
				},
				{words: steps{{"config"}, {"view"}}, with: list{"--raw", "--flatten"}},
				{words: steps{{"create"}, {"token"}}},
				{words: steps{{"view-secret"}}},
			},
			does: printsSecret, unless: showsNoData, detail: "a Kubernetes secret",
			hit: "kubectl get secret db -o yaml", miss: "kubectl get secrets",
		}},
	},
	{
		names:  list{"helm"},
		valued: list{"-n", "--namespace", "--kube-context", "--kubeconfig", "--description"},
		verbs: []verb{{
			when: forms{{words: steps{{"uninstall", "delete", "del", "un"}}}},
			does: tearsDown, detail: "uninstall a release",
			hit: "helm uninstall shop", miss: "helm upgrade shop ./chart",
		}, {
			when: forms{{words: steps{{"push"}}}},
			does: publishes, detail: "push a chart",
			hit: "helm push shop.tgz oci://example.com/charts", miss: "helm package ./chart",
		}},
	},
	{
		names: list{"helmfile", "skaffold", "kapp", "devspace", "tilt"},
		verbs: []verb{{
			when: forms{{words: steps{{"destroy", "delete", "purge"}}}},
			does: tearsDown, detail: "remove what was deployed",
			hit: "helmfile destroy", miss: "helmfile diff",
		}},
	},
	{
		names: list{"argocd", "flux", "istioctl", "linkerd", "velero", "kn", "tkn"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "uninstall"}}}, {words: steps{{"*"}, {"delete", "rm"}}}},
			does: tearsDown, detail: "delete resources from a cluster",
			hit: "argocd app delete shop", miss: "argocd app get shop",
		}},
	},
	{
		names: list{"eksctl", "kops", "kubeadm", "talosctl", "rosa", "clusterctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "reset"}}}},
			does: tearsDown, detail: "delete a cluster or its nodes",
			hit: "eksctl delete cluster shop", miss: "eksctl get cluster",
		}},
	},
	{
		names: list{"skopeo", "crane", "oras", "regctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete"}}}, {words: steps{{"*"}, {"delete", "rm"}}}},
			does: dropsObjects, detail: "delete an image from a registry",
			hit: "crane delete example.com/app:1", miss: "crane ls example.com/app",
		}},
	},
}
