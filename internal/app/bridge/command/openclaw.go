package command

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/belay-hooks/belay/hook"
	"github.com/belay-hooks/belay/internal/app/bridge/openclaw"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/state/config"
)

const aboutOpenClaw = `Judges OpenClaw's exec approvals. Tokens come from the environment or --env-file:

  OPENCLAW_OPERATOR_TOKEN   connect to the gateway and resolve approvals
  OPENCLAW_WEBHOOK_TOKEN    receive webhooks
  OPENCLAW_WEBHOOK_SECRET   demand that they are signed`

// openClaw is what the flags and variables ask for.
type openClaw struct {
	engine   *hook.Engine
	settings *config.Settings

	url, listen, workspace, deviceKey string
}

func runOpenClaw(ctx context.Context, args []string) error {
	var o openClaw
	set := flag.NewFlagSet("bridge openclaw", flag.ContinueOnError)
	set.StringVar(&o.url, "url", "", "the gateway's `URL` (default $OPENCLAW_WS_URL, or ws://127.0.0.1:18789)")
	set.StringVar(&o.listen, "listen", "", "the webhook's `address` (default 127.0.0.1 and $OPENCLAW_WEBHOOK_PORT, or 8081)")
	set.StringVar(&o.workspace, "workspace", "", "the agent's `folder` (default the current one)")
	set.StringVar(&o.deviceKey, "device-key", "", "the `file` with this client's key (default in Belay's state folder)")
	var err error
	if o.engine, o.settings, err = start(set, aboutOpenClaw, args); err != nil {
		return err
	}
	o.workspace = dialect.Resolve(dialect.OrWorkingDir(""), o.workspace)
	if info, err := os.Stat(o.workspace); err != nil || !info.IsDir() {
		return fmt.Errorf("the workspace %q is not a folder: name the agent's with --workspace", o.workspace)
	}

	webhook, address, err := o.webhook()
	if err != nil {
		return err
	}
	client, err := o.client()
	if err != nil {
		return err
	}
	if client == nil && webhook == nil {
		return errors.New("no token: set OPENCLAW_OPERATOR_TOKEN to connect to the gateway, or OPENCLAW_WEBHOOK_TOKEN to receive webhooks")
	}
	defer flush(o.engine)
	return serveOpenClaw(ctx, client, webhook, address)
}

func serveOpenClaw(ctx context.Context, client *openclaw.Client, webhook *openclaw.Webhook, address string) error {
	if webhook == nil {
		client.Run(ctx)
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("cannot receive webhooks: %w; choose another address with --listen or OPENCLAW_WEBHOOK_PORT", err)
	}
	log.Printf("receiving webhooks at http://%s%s", listener.Addr(), openclaw.WebhookPath)
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		log.Print("warning: other machines can reach the webhook, and its token crosses the network unencrypted")
	}
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	if client != nil {
		running.Go(func() { client.Run(ctx) })
	}
	return webhook.Serve(ctx, listener)
}

// client is nil if none is asked for.
func (o openClaw) client() (*openclaw.Client, error) {
	token, given := o.settings.Variable("OPENCLAW_OPERATOR_TOKEN"), cmp.Or(o.url, o.settings.Variable("OPENCLAW_WS_URL"))
	if token == "" {
		if given != "" {
			return nil, errors.New("the gateway's URL is set, but not its token: set OPENCLAW_OPERATOR_TOKEN")
		}
		return nil, nil
	}
	address, err := url.Parse(cmp.Or(given, "ws://127.0.0.1:18789"))
	if err != nil || address.Scheme != "ws" && address.Scheme != "wss" || address.Host == "" {
		return nil, errors.New("the gateway's URL (--url or OPENCLAW_WS_URL) must look like ws://HOST:PORT or wss://HOST")
	}
	if address.Scheme == "ws" && !places.IsLoopback(address.Hostname()) {
		log.Print("warning: the operator token crosses the network unencrypted: use wss://")
	}
	if o.deviceKey == "" && o.settings.StateDir == "" {
		return nil, errors.New("there is no home folder to keep the device key in: name a file with --device-key")
	}
	device, err := openclaw.LoadDevice(cmp.Or(o.deviceKey, filepath.Join(o.settings.StateDir, "openclaw-device.json")))
	return &openclaw.Client{
		Pipeline: o.engine, URL: address, Token: token, Device: device, Workspace: o.workspace,
		Observe: o.settings.Mode == config.Observe, Log: log.Default(),
	}, err
}

// webhook is nil if none is asked for. Otherwise it comes with the address to listen on.
func (o openClaw) webhook() (*openclaw.Webhook, string, error) {
	token, secret := o.settings.Variable("OPENCLAW_WEBHOOK_TOKEN"), o.settings.Variable("OPENCLAW_WEBHOOK_SECRET")
	address := cmp.Or(o.listen, o.settings.Variable("OPENCLAW_WEBHOOK_PORT"))
	if token == "" {
		if address != "" || secret != "" {
			return nil, "", errors.New("the webhook does not start without a token: set OPENCLAW_WEBHOOK_TOKEN")
		}
		return nil, "", nil
	}
	// A port alone never means every interface.
	address = strings.TrimPrefix(cmp.Or(address, "8081"), ":")
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	return &openclaw.Webhook{Pipeline: o.engine, Token: token, Secret: secret, Workspace: o.workspace, Log: log.Default()}, address, nil
}
