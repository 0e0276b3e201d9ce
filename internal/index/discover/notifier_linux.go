package discover

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// A notifier is an inotify queue. The kernel queues an event before the write that causes it returns,
// so emptying the queue is a barrier: no finished write is missed. A library that reads the
// queue in the background cannot give that.
type notifier struct {
	fd   int
	root string

	mu      sync.Mutex
	folders map[int32]string // by their watches
	full    bool             // the user's watches have run out
}

// newNotifier returns nil if the system has no queue to spare.
func newNotifier(root string) *notifier {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &notifier{fd: fd, root: root, folders: map[int32]string{}}
}

func (n *notifier) close() {
	if n != nil {
		_ = unix.Close(n.fd)
	}
}

// Closing counts as a change, because writes to a mapped file make no event.
const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
	unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW

// add watches a folder below the root. It returns false if changes to it would go unreported.
func (n *notifier) add(dir string) bool {
	name := filepath.Join(n.root, dir)
	if !isLocal(name) {
		return false
	}
	id, err := unix.InotifyAddWatch(n.fd, name, events)
	n.mu.Lock()
	defer n.mu.Unlock()
	if err != nil {
		n.full = n.full || errors.Is(err, unix.ENOSPC)
		return false
	}
	n.folders[int32(id)] = dir
	return true
}

// isLocal reports whether all writes to a folder pass through this kernel, unlike those to a share or a host's mount.
func isLocal(dir string) bool {
	const zfsMagic = 0x2fc12fc1
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
		return true
	}
	return false
}

// exhausted reports whether the user's watches have run out.
func (n *notifier) exhausted() bool { return n.full }

// drain returns the paths that changed before the call. If events were lost, that is the root.
func (n *notifier) drain() (changed []string) {
	// Only what is queued now is read, so a busy writer cannot hold the caller up. TIOCINQ is FIONREAD.
	size, err := unix.IoctlGetInt(n.fd, unix.TIOCINQ)
	if err == nil && size == 0 {
		return nil
	}
	queue := make([]byte, size)
	if got, readErr := unix.Read(n.fd, queue); err != nil || readErr != nil || got != size {
		return everything
	}
	left := map[string]bool{}
	for len(queue) > 0 {
		var event unix.InotifyEvent
		if _, err := binary.Decode(queue, binary.NativeEndian, &event); err != nil || event.Mask&unix.IN_Q_OVERFLOW != 0 {
			return everything
		}
		name := unix.ByteSliceToString(queue[unix.SizeofInotifyEvent:][:event.Len])
		queue = queue[unix.SizeofInotifyEvent+event.Len:]
		dir, watched := n.folders[event.Wd]
		if watched {
			changed = append(changed, dir+name)
		}
		if watched && event.Mask&unix.IN_ISDIR != 0 && event.Mask&unix.IN_MOVED_FROM != 0 {
			left[dir+name+"/"] = true
		}
		if event.Mask&unix.IN_IGNORED != 0 {
			delete(n.folders, event.Wd)
		}
	}
	n.forget(left)
	return changed
}

// forget stops watching the folders that have moved away, and all below them. A walk finds those that are still in the tree.
func (n *notifier) forget(left map[string]bool) {
	if len(left) == 0 {
		return
	}
	for id, dir := range n.folders {
		for dir != "" && !left[dir] {
			dir = parentOf(dir)
		}
		if dir != "" {
			_, _ = unix.InotifyRmWatch(n.fd, uint32(id)) // that of a deleted folder is gone already
			delete(n.folders, id)
		}
	}
}
