package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
)

const tearDown = "destroy managed infrastructure"

var terraforms = list{"terraform", "tofu", "opentofu", "terragrunt", "tf"}

// terraformOptions gives those that Terraform and its kin take from the environment.
func terraformOptions(p *proc.Proc) []string {
	if !slices.Contains(terraforms, p.Name) {
		return nil
	}
	return strings.Fields(p.Assigned("TF_CLI_ARGS") + " " + p.Assigned("TF_CLI_ARGS_apply"))
}

var infrastructureTools = []tool{
	{
		names:  terraforms,
		valued: list{"-var", "-var-file", "-target", "-state"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"destroy", "destroy-all"}}},
				{words: steps{{"apply"}}, with: list{"-destroy", "--destroy", "-replace"}},
				{words: steps{{"run-all", "run", "stack"}}, later: steps{{"destroy"}}},
			},
			does: tearsDown, detail: tearDown,
			hit: "terraform destroy", miss: "terraform plan -destroy",
		}, {
			when: forms{
				{words: steps{{"apply"}}, with: list{"-auto-approve", "--auto-approve"}},
				{words: steps{{"run-all"}, {"apply"}}},
			},
			does: tearsDown, detail: "apply a plan that nobody has read, which may destroy resources",
			hit: "terraform apply -auto-approve", miss: "terraform apply",
		}, {
			when: forms{
				{words: steps{{"state"}, {"rm", "push"}}},
				{words: steps{{"workspace"}, {"delete"}}},
				{words: steps{{"force-unlock"}}},
			},
			does: tearsDown, detail: "drop or replace the record of what is deployed",
			hit: "terraform state rm aws_db_instance.shop", miss: "terraform state list",
		}, {
			when: forms{{words: steps{{"state"}, {"pull"}}}},
			does: printsSecret, detail: "the Terraform state",
			hit: "terraform state pull", miss: "terraform state pull > /tmp/state",
		}},
	},
	{
		names: list{"pulumi"}, harmless: forms{{with: list{"--preview-only"}}},
		valued: list{"-m", "-s", "-t", "-C", "--message", "--stack", "--target", "--cwd"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"destroy", "down", "dn"}}},
				{words: steps{{"stack"}, {"rm"}}},
				{words: steps{{"state"}, {"delete"}}},
			},
			does: tearsDown, detail: tearDown,
			hit: "pulumi destroy", miss: "pulumi destroy --preview-only",
		}, {
			when: forms{{words: steps{{"up", "update"}}, with: list{"-y", "--yes", "-f", "--skip-preview"}}},
			does: tearsDown, detail: "apply a plan that nobody has read, which may destroy resources",
			hit: "pulumi up --yes", miss: "pulumi preview",
		}, {
			when: forms{{with: list{"--show-secrets"}}},
			does: printsSecret, detail: "the stack's secrets",
			hit: "pulumi config --show-secrets", miss: "pulumi config",
		}},
	},
	{
		names: list{"cdk", "aws-cdk", "cdktf", "vagrant", "terraspace", "terramate", "crossplane", "juju"},
		verbs: []verb{{
			when: forms{{words: steps{{"destroy", "destroy-*", "down"}}}},
			does: tearsDown, detail: tearDown,
			hit: "cdk destroy", miss: "cdk diff",
		}},
	},
	{
		names: list{"serverless", "sls", "sst", "sam", "amplify", "copilot", "eb", "azd", "chalice", "zappa"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"remove", "delete", "terminate", "down", "undeploy"}}},
				{words: steps{{"app", "env", "svc", "job"}, {"delete", "remove"}}},
			},
			does: tearsDown, detail: "remove a deployed stack",
			hit: "serverless remove", miss: "serverless info",
		}},
	},
	{
		names: list{"aws-nuke", "cloud-nuke"},
		verbs: []verb{{
			when: forms{{with: list{"--no-dry-run"}}, {words: steps{{"aws", "gcp"}}}},
			does: tearsDown, detail: "delete everything in an account",
			hit: "aws-nuke run --no-dry-run", miss: "aws-nuke run",
		}},
	},
	{
		names: list{"knife", "puppet", "salt-key"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"*"}, {"delete", "purge"}}},
				{words: steps{{"*"}, {"bulk"}, {"delete"}}},
				{with: list{"-D", "--delete-all"}},
			},
			does: tearsDown, detail: "remove managed nodes",
			hit: "knife node delete web", miss: "knife node list",
		}},
	},
}
