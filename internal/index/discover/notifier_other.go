//go:build !linux

package discover

// Other systems report a change some time after it was made, so an answer could be stale. Nothing is watched there.
type notifier struct{}

func newNotifier(string) *notifier { return nil }

func (*notifier) close()          {}
func (*notifier) add(string) bool { return false }
func (*notifier) exhausted() bool { return false }
func (*notifier) drain() []string { return everything }
