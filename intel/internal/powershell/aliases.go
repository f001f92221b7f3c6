package powershell

import "strings"

const (
	// aliases are those that PowerShell has on every system, for the cmdlets that have a known effect or output.
	aliases = " ?=where-object %=foreach-object cd=set-location chdir=set-location clc=clear-content cli=clear-item clp=clear-itemproperty" +
		" clv=clear-variable copy=copy-item cpi=copy-item cvpa=convert-path del=remove-item dir=get-childitem echo=write-output" +
		" epcsv=export-csv erase=remove-item fc=format-custom fhx=format-hex fl=format-list foreach=foreach-object ft=format-table" +
		" fw=format-wide gc=get-content gci=get-childitem gcm=get-command gi=get-item gl=get-location gm=get-member gp=get-itemproperty" +
		" gps=get-process group=group-object gpv=get-itempropertyvalue gcb=get-clipboard" +
		" gu=get-unique gv=get-variable icm=invoke-command iex=invoke-expression ii=invoke-item" +
		" ipcsv=import-csv ipmo=import-module irm=invoke-restmethod iwr=invoke-webrequest md=mkdir measure=measure-object mi=move-item" +
		" move=move-item mp=move-itemproperty nal=new-alias ndr=new-psdrive ni=new-item nv=new-variable oh=out-host popd=pop-location" +
		" pushd=push-location pwd=get-location rd=remove-item ren=rename-item ri=remove-item rni=rename-item rnp=rename-itemproperty" +
		" rp=remove-itemproperty rv=remove-variable rvpa=resolve-path sajb=start-job sal=set-alias saps=start-process" +
		" select=select-object set=set-variable si=set-item sl=set-location sls=select-string sp=set-itemproperty spps=stop-process" +
		" sv=set-variable type=get-content where=where-object rcjb=receive-job scb=set-clipboard wjb=wait-job "

	// windowsAliases are left out on other systems, or in PowerShell 7, where programs have these names.
	windowsAliases = " ac=add-content cat=get-content compare=compare-object cp=copy-item cpp=copy-itemproperty curl=invoke-webrequest" +
		" diff=compare-object gcim=get-ciminstance gwmi=get-wmiobject icim=invoke-cimmethod gsv=get-service kill=stop-process ls=get-childitem" +
		" mv=move-item ps=get-process rcim=remove-ciminstance rm=remove-item rmdir=remove-item rwmi=remove-wmiobject sc=set-content" +
		" sleep=start-sleep sort=sort-object spsv=stop-service start=start-process tee=tee-object wget=invoke-webrequest" +
		" write=write-output "

	programsToo = "cat cp curl diff kill ls mkdir mv ps rm sc sort tee wget"
)

func expandAlias(name string) string {
	for _, list := range []string{aliases, windowsAliases} {
		if _, rest, ok := strings.Cut(list, " "+name+"="); ok && !strings.ContainsAny(name, " =") {
			return rest[:strings.IndexByte(rest, ' ')]
		}
	}
	return name
}
