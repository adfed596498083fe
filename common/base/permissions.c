// An ACL (access control list) gives rights to single users and groups: see acl(5). In the mode of
// a file that has one, the group's bits are only an upper limit on those rights. So to copy the
// mode without the ACL would give the whole group what one user had.
#include "permissions.h"

#include <errno.h>
#include <oclab/memory.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { LARGEST_ACL = 65536 };

// NFS version 4 has ACLs of its own kind: see nfs4_acl(5).
static const char *acl_name_of(const char *path)
{
    const char *nfs4 = "system.nfs4_acl";
    return getxattr(path, nfs4, NULL, 0) > 0 ? nfs4 : "system.posix_acl_access";
}

static bool means_no_acl(int error)
{
    return error == ENODATA || error == ENOTSUP;
}

// With another group, anyone may move between "group" and "others". Each gets what both had.
static mode_t mode_for_another_group(mode_t mode)
{
    mode_t shared = (mode >> 3) & mode & S_IRWXO;
    return (mode & S_IRWXU) | shared << 3 | shared;
}

// Any step may fail: only root gives files away, and FAT has no modes. The file then stays private.
void oclab_copy_permissions(int fd, const char *old_path, const struct stat *old)
{
    bool has_same_group = fchown(fd, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & ACCESSPERMS;

    const char *acl_name = acl_name_of(old_path);
    char *acl = oclab_allocate(LARGEST_ACL, 1);
    ssize_t acl_size = getxattr(old_path, acl_name, acl, LARGEST_ACL);
    if (acl_size >= 0 && has_same_group) {
        fsetxattr(fd, acl_name, acl, (size_t)acl_size, 0); // which sets the mode too
    } else if (acl_size < 0 && means_no_acl(errno)) {
        // The folder's default ACL may have given the new file one.
        if (fremovexattr(fd, acl_name) == 0 || means_no_acl(errno))
            fchmod(fd, has_same_group ? mode : mode_for_another_group(mode));
    }
    free(acl);

    if (geteuid() == 0)
        (void)!fchown(fd, old->st_uid, (gid_t)-1);
}
