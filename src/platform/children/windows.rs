//! On Windows, each child is put in a job object. The system ends a job's processes when its handle
//! is closed, which also happens when we are killed.

use std::os::windows::io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::FALSE;
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

pub struct Group {
    job: OwnedHandle,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let group = Self::empty()?;
        // The child gets a hidden console of its own, where our interrupts do not reach it. It is
        // suspended until it is in the job, so that it can start nothing outside.
        let mut child = command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED).spawn()?;
        if let Err(error) = group.add(&child).and_then(|()| resume(&child)) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((child, group))
    }

    fn empty() -> io::Result<Self> {
        // SAFETY: both arguments may be null. The result is null, or a handle that is ours alone.
        let job =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the handle is open, and the buffer has the type and the size of this setting.
        check(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Self { job })
    }

    fn add(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.job.as_raw_handle(), child.as_raw_handle()) })
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and the buffer has the type and the size of this query.
        check(unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut totals).cast(),
                size_of_val(&totals) as u32,
                ptr::null_mut(),
            )
        })
        .ok()?;
        // The unit is 100 nanoseconds. Wine keeps no such account, and always answers zero.
        let units = u64::try_from(totals.TotalUserTime + totals.TotalKernelTime).ok()?;
        (units > 0).then(|| Duration::from_nanos(100 * units))
    }
}

/// Lets a child run that was started suspended.
fn resume(child: &Child) -> io::Result<()> {
    let id = first_thread(child)?;
    // SAFETY: the result is null, or a handle that is ours alone.
    let thread =
        unsafe { HandleOrNull::from_raw_handle(OpenThread(THREAD_SUSPEND_RESUME, FALSE, id)) };
    let thread = OwnedHandle::try_from(thread).map_err(|_| io::Error::last_os_error())?;
    // SAFETY: the handle is open.
    let earlier_suspensions = unsafe { ResumeThread(thread.as_raw_handle()) };
    if earlier_suspensions == u32::MAX { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The standard library does not give out a child's thread, so it is sought among all threads.
fn first_thread(child: &Child) -> io::Result<u32> {
    // SAFETY: the result is the invalid handle, or one that is ours alone.
    let threads =
        unsafe { HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) };
    let threads = OwnedHandle::try_from(threads).map_err(|_| io::Error::last_os_error())?;
    let mut thread =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: the handle is open, and `thread` states its own size.
    check(unsafe { Thread32First(threads.as_raw_handle(), &mut thread) })?;
    while thread.th32OwnerProcessID != child.id() {
        // SAFETY: as above.
        check(unsafe { Thread32Next(threads.as_raw_handle(), &mut thread) })?;
    }
    Ok(thread.th32ThreadID)
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}
